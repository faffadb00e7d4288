import { decode as decodeBmp } from 'bmp-ts';
import { fileTypeFromBuffer } from 'file-type';
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import sharp, { type Sharp } from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import { MAX_FILE_BYTES, MAX_PIXELS, TOO_LARGE } from '../../../shared/limits.ts';
import { codeOf, messageOf, Problem } from '../problem.ts';
import { exifCapture, type Capture } from './capture.ts';
import { readDicom } from './dicom/read.ts';

const PHOTO_FORMATS = ['jpg', 'png', 'tif', 'webp', 'bmp', 'dcm'];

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

function checkSize({ width, height }: Size): void {
  if (width * height <= MAX_PIXELS) return;
  throw new Problem(`The picture is ${width} × ${height}, over the limit of 64 megapixels.`);
}

interface Opened {
  image: Sharp;
  /** Whether a browser would show the file the same way up. */
  upright: boolean;
  capture?: Capture;
}

async function openDicom(bytes: Buffer): Promise<Opened> {
  const { capture, ...picture } = await readDicom(bytes, checkSize);
  return { image: toSharp(picture), upright: false, capture };
}

function openBmp(bytes: Buffer): Opened {
  checkSize({ width: Math.abs(bytes.readInt32LE(18)), height: Math.abs(bytes.readInt32LE(22)) });
  const { data, width, height } = decodeBmp(bytes, { toRGBA: true });
  // Cameras leave a BMP's fourth byte at zero, which does not mean transparent.
  for (let i = 3; i < data.length; i += 4) data[i] = 255;
  return { image: sharp(data, { raw: { width, height, channels: 4 } }), upright: false };
}

async function openWithSharp(bytes: Buffer): Promise<Opened> {
  // A decoder's warning means that it invented pixels, and those must never be graded.
  const open = (page: number): Sharp => sharp(bytes, { failOn: 'warning', limitInputPixels: false, page });
  const first = await open(0).metadata();
  checkSize(first);
  // A much smaller second page is only a preview. One of like size could be the other eye.
  if ((first.pages ?? 1) > 1 && (await open(1).metadata()).width > first.width / 2) {
    throw new Problem('The file holds several pictures. Save each as a file of its own.');
  }
  return { image: open(0).autoOrient(), upright: (first.orientation ?? 1) === 1 };
}

/** Recognises a picture by its content and hands it to `read`. Throws a Problem that names the cause. */
export async function withImage<T>(
  bytes: Buffer,
  alsoAccept: string[],
  read: (opened: Opened & { format: string }) => Promise<T>,
): Promise<T> {
  try {
    // DICOM first: its preamble may imitate a TIFF file.
    const format =
      bytes.toString('latin1', 128, 132) === 'DICM' ? 'dcm' : (await fileTypeFromBuffer(bytes))?.ext;
    if (format === undefined || ![...PHOTO_FORMATS, ...alsoAccept].includes(format)) {
      const found = format
        ? `a ${format.toUpperCase()} file`
        : 'not a picture, or one that is damaged or cut short';
      throw new Problem(`This is ${found}. Redfree reads JPEG, PNG, TIFF, WebP, BMP and DICOM.`);
    }
    const opened = await (format === 'bmp' ? openBmp : format === 'dcm' ? openDicom : openWithSharp)(bytes);
    return await read({ ...opened, format });
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(`The picture is damaged or cut short (${messageOf(error).split('\n')[0].trim()}).`);
  }
}

export function decodePhoto(bytes: Buffer): Promise<Photo> {
  return withImage(bytes, [], async ({ image, upright, format, capture }) => {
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
      displayable: upright && format !== 'tif',
      capture: capture ?? (await exifCapture(bytes)),
    };
  });
}
