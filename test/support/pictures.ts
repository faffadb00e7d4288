import sharp from 'sharp';
import { SAMPLE_PHOTO } from '../../electron/engine/locations.ts';

/** The bundled photo of a healthy left eye, at a size that is quick to work with. */
export const sample = (width = 700) => sharp(SAMPLE_PHOTO).resize(width);

export const svg = (width: number, height: number, body: string) =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`);

export const flat = (background: string, width = 64, height = 48) =>
  sharp({ create: { width, height, channels: 3, background } });

/** Distinct files that show no retina, and so are analysed at once. */
export const blank = (n: number) =>
  flat('#000', 40 + n, 40)
    .png()
    .toBuffer();
