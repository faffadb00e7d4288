import { fileTypeFromBuffer } from 'file-type';
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import sharp, { type Sharp } from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../../shared/limits.ts';
import { codeOf, messageOf, Problem } from '../problem.ts';
import { exifCapture, type Capture } from './capture.ts';
import { isDicom, readDicom } from './dicom/read.ts';
import { isPpm, openBmp, openPpm } from './pictures/bitmaps.ts';
import { openJ2c, openJp2 } from './pictures/jpeg2000.ts';
import { checkSize, type Opened } from './pictures/opened.ts';
import { openWithSharp } from './pictures/pages.ts';

/** Upright, in sRGB, three bytes a pixel. */
export interface Picture extends Size {
  pixels: Uint8Array;
}

export interface Photo extends Picture {
  /** The usual extension for the file's content. */
  format: string;
  /** Whether a browser shows the file's own bytes just as they were decoded here. */
  displayable: boolean;
  capture: Capture;
}

export function toSharp({ pixels, width, height }: Picture): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

export function contentHash(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export async function readPhotoFile(path: string): Promise<Buffer> {
  try {
    const { size } = await stat(path);
    if (size === 0) throw new Problem('The file is empty.');
    if (size > MAX_FILE_BYTES) throw new Problem(TOO_LARGE);
    return await readFile(path);
  } catch (error) {
    if (error instanceof Problem) throw error;
    const code = codeOf(error);
    if (code === 'ENOENT') throw new Problem('The file is no longer there.');
    throw new Problem(`The file could not be read (${code ?? 'unknown cause'}).`);
  }
}

async function openDicom(bytes: Buffer): Promise<Opened> {
  const { capture, ...picture } = await readDicom(bytes, checkSize);
  return { image: toSharp(picture), displayable: false, capture };
}

const SHARP_FORMATS = ['jpg', 'png', 'tif', 'webp'];
const OTHER_FORMATS: Partial<Record<string, (bytes: Buffer) => Opened | Promise<Opened>>> = {
  bmp: openBmp,
  ppm: openPpm,
  jp2: openJp2,
  jpx: openJp2,
  j2c: openJ2c,
  dcm: openDicom,
};

const READ = 'Redfree reads JPEG, PNG, TIFF, WebP, BMP, PPM, JPEG 2000 and DICOM.';
/** For the files that people often bring, what to do instead. */
const ADVICE: Partial<Record<string, string>> = {
  heic: 'This is a HEIC photo, which Redfree cannot read. Export it as JPEG. On an iPhone, choose Settings → Camera → Formats → Most Compatible.',
  cfb: 'This is an old Microsoft Office file, such as an .xls workbook, or one with a password. If it is a table, save it as .xlsx or CSV, with no password.',
  zip: 'This is a ZIP archive. Unpack it, and use the files inside.',
};

async function formatOf(bytes: Buffer): Promise<string | undefined> {
  // DICOM first: its preamble may imitate a TIFF file.
  if (isDicom(bytes)) return 'dcm';
  return isPpm(bytes) ? 'ppm' : (await fileTypeFromBuffer(bytes))?.ext;
}

export interface DecodeOptions {
  /** Takes the first photo of a file that holds several, which is otherwise refused. */
  firstOfSeveral?: boolean;
}

/** Recognises a picture by its content and hands it to `read`. Throws a Problem that names the cause. */
export async function withImage<T>(
  bytes: Buffer,
  alsoAccept: string[],
  read: (opened: Opened & { format: string }) => Promise<T>,
  { firstOfSeveral = false }: DecodeOptions = {},
): Promise<T> {
  try {
    const format = await formatOf(bytes);
    if (format === undefined)
      throw new Problem(`This is not a picture, or one that is damaged or cut short. ${READ}`);
    const opened = [...SHARP_FORMATS, ...alsoAccept].includes(format)
      ? await openWithSharp(bytes, format, firstOfSeveral)
      : await OTHER_FORMATS[format]?.(bytes);
    if (!opened) throw new Problem(ADVICE[format] ?? `This is a ${format.toUpperCase()} file. ${READ}`);
    return await read({ ...opened, format });
  } catch (error) {
    if (error instanceof Problem) throw error;
    // Neither a read past the file's end nor a codec's bare number says anything to a user.
    const said = error instanceof Error && !(error instanceof RangeError);
    const cause = said ? ` (${messageOf(error).split('\n')[0].trim()})` : '';
    throw new Problem(`The picture is damaged or cut short${cause}.`);
  }
}

export function decodePhoto(bytes: Buffer): Promise<Photo> {
  return withImage(bytes, [], (opened) => toPhoto(opened, bytes));
}

/** For a photo that a project already holds and has graded, even if its file would be refused today. */
export function decodeFirstPhoto(bytes: Buffer): Promise<Photo> {
  return withImage(bytes, [], (opened) => toPhoto(opened, bytes), { firstOfSeveral: true });
}

async function toPhoto(
  { image, displayable, format, capture }: Opened & { format: string },
  bytes: Buffer,
): Promise<Photo> {
  const { data, info } = await image
    .flatten()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return {
    pixels: data,
    width: info.width,
    height: info.height,
    format,
    displayable,
    capture: capture ?? (await exifCapture(bytes)),
  };
}
