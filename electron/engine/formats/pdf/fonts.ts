// The fonts that are embedded in reports and letters, so that they read the same on every machine.
import { create, type Font } from 'fontkit';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FONTS_FOLDER } from '../../locations.ts';

export interface Face {
  bytes: Buffer;
  font: Font;
}

const REGULAR = 'NotoSans-Regular.ttf';
const BOLD = 'NotoSans-Bold.ttf';
const opened = new Map<string, Face>();
let others: string[] | undefined;

function open(file: string): Face {
  let face = opened.get(file);
  if (!face) {
    const bytes = readFileSync(join(FONTS_FOLDER, file));
    opened.set(file, (face = { bytes, font: create(bytes) as Font }));
  }
  return face;
}

/** The first font that has all of a letter and its marks. Only Latin, Greek and Cyrillic come in bold. */
export function faceFor(grapheme: string, bold: boolean): Face {
  const codes = Array.from(
    grapheme.replace(/\p{Default_Ignorable_Code_Point}/gu, ''),
    (char) => char.codePointAt(0) ?? 0,
  );
  const has = (file: string): boolean => codes.every((code) => open(file).font.hasGlyphForCodePoint(code));
  const usual = bold ? BOLD : REGULAR;
  others ??= readdirSync(FONTS_FOLDER)
    .filter((file) => file.endsWith('-Regular.ttf'))
    .sort();
  return open([usual, ...others].find(has) ?? usual);
}
