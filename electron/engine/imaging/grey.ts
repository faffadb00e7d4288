import sharp from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import { toSharp, type Picture } from '../formats/photo.ts';

export interface Grey extends Size {
  values: Uint8Array;
}

function mixed({ pixels, width, height }: Picture, [red, green, blue]: number[]): Grey {
  const values = new Uint8Array(width * height);
  for (let i = 0; i < values.length; i++)
    values[i] = red * pixels[i * 3] + green * pixels[i * 3 + 1] + blue * pixels[i * 3 + 2] + 0.5;
  return { values, width, height };
}

export const greenOf = (picture: Picture): Grey => mixed(picture, [0, 1, 0]);
export const luminanceOf = (picture: Picture): Grey => mixed(picture, [0.299, 0.587, 0.114]);

export function asPicture({ values, width, height }: Grey): Picture {
  const pixels = new Uint8Array(values.length * 3);
  for (let i = 0; i < pixels.length; i++) pixels[i] = values[(i / 3) | 0];
  return { pixels, width, height };
}

export async function stretched(picture: Picture, { width, height }: Size): Promise<Picture> {
  return {
    pixels: await toSharp(picture).resize(width, height, { fit: 'fill' }).raw().toBuffer(),
    width,
    height,
  };
}

export async function stretchedGrey({ values, ...size }: Grey, { width, height }: Size): Promise<Grey> {
  const image = sharp(values, { raw: { ...size, channels: 1 } }).resize(width, height, { fit: 'fill' });
  return { values: await image.extractChannel(0).raw().toBuffer(), width, height };
}

/** As large as fits in a box, with its proportions kept. */
export function fitted(picture: Picture, box: Size): Promise<Picture> {
  const scale = Math.min(box.width / picture.width, box.height / picture.height);
  const [width, height] = [picture.width, picture.height].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  return stretched(picture, { width, height });
}
