// The one way in to ZIP files, which workbooks are too.
import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import type { Entry } from 'yauzl';
import { Problem } from '../problem.ts';

const MOST_ENTRIES = 100_000;

export interface ZipEntry {
  /** With `/`, and never leading out of the archive. A folder's ends in `/`. */
  name: string;
  /** The unpacked size. Reading fails rather than exceed it. */
  size: number;
  locked: boolean;
  isLink: boolean;
  read: () => AsyncGenerator<Buffer>;
}

export async function withZip<T>(path: string, use: (entries: ZipEntry[]) => Promise<T>): Promise<T> {
  const { default: yauzl } = await import('yauzl');
  const damaged = (): never => {
    throw new Problem('The file is damaged or cut short. Copy or download it again.');
  };
  const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false }).catch(damaged);

  async function* read(entry: Entry): AsyncGenerator<Buffer> {
    if (!entry.canDecodeFileData())
      throw new Problem('It is packed by a method that Redfree does not read. Unpack the ZIP file first.');
    let sum = 0;
    try {
      for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
        sum = crc32(chunk, sum);
        yield chunk;
      }
    } catch {
      damaged();
    }
    if (sum !== entry.crc32) damaged();
  }

  try {
    if (zip.entryCount > MOST_ENTRIES)
      throw new Problem(
        `It holds more than the limit of ${MOST_ENTRIES.toLocaleString('en')} files. Unpack it first.`,
      );
    const entries = (await Array.fromAsync(zip.eachEntry()).catch(damaged)).map((entry) => {
      // macOS writes names in UTF-8 without setting the flag that says so.
      const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? 0x800 : 0);
      const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
      if (yauzl.validateFileName(name) !== null || name.includes('\0'))
        throw new Problem('A name in it leads out of its own folder, so none of it was unpacked.');
      return {
        name,
        size: entry.uncompressedSize,
        locked: entry.isEncrypted(),
        isLink: entry.externalFileAttributes >>> 28 === 0xa,
        read: () => read(entry),
      };
    });
    return await use(entries);
  } finally {
    zip.close();
  }
}
