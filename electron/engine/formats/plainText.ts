import { closeSync, openSync, readSync } from 'node:fs';

export const PLAIN_TEXT = 'This is plain text, not a picture or a table.';

const start = Buffer.alloc(1024);

function isPlainText(path: string): boolean {
  const file = openSync(path, 'r');
  try {
    const bytes = start.subarray(0, readSync(file, start));
    const text = bytes.toString('latin1');
    // Every picture has control codes near its start, except a PPM file.
    if (bytes.length === 0 || bytes.some((byte) => byte < 9) || /^P\d\s/.test(text)) return false;
    return !/\.txt$/i.test(path) || !/[,;\t|]/.test(text);
  } finally {
    closeSync(file);
  }
}

/**
 * Picks out notes and cameras' side files, many at a time. A folder can hold tens of thousands, and trying each
 * as a picture is slow. A file that cannot be opened is left for its reader to explain.
 */
export function plainTextAmong(paths: string[]): string[] {
  return paths.filter((path) => {
    try {
      return isPlainText(path);
    } catch {
      return false;
    }
  });
}
