// The project's files of photos. Storing and rendering decode them, so those run in a worker.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Sharp } from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import { writeWhole } from '../formats/atomicFiles.ts';
import { writeImage } from '../formats/maskImages.ts';
import {
  contentHash,
  decodeFirstPhoto,
  decodePhoto,
  readPhotoFile,
  toSharp,
  type Photo,
  type Picture,
} from '../formats/photo.ts';
import { Problem } from '../problem.ts';
import { FILTERS } from '../imaging/filters.ts';
import { byKey } from '../../../shared/layers.ts';
import { FILTER_KEYS, type Filter } from '../../../shared/views.ts';
import type { Capture } from '../formats/capture.ts';
import { fingerprintOf } from '../imaging/fingerprint.ts';

export interface StoredPhoto extends Size {
  hash: string;
  format: string;
  displayable: boolean;
}

export interface NewPhoto extends StoredPhoto {
  capture: Capture;
  fingerprint: Buffer | null;
}

// Enhanced views are for looking at only, and JPEG is several times quicker to write and to show.
const enhanced = (filter: Filter): Rendering => ({
  format: 'jpg',
  render: async (photo) =>
    toSharp(await FILTERS[filter](photo)).jpeg({
      quality: 95,
      chromaSubsampling: '4:4:4',
      optimiseCoding: false,
    }),
});

interface Rendering {
  format: string;
  render: (photo: Picture) => Sharp | Promise<Sharp>;
}

const VIEWS = {
  thumbnail: { format: 'jpg', render: (photo) => toSharp(photo).resize(192, 144, { fit: 'cover' }).jpeg() },
  colour: { format: 'png', render: (photo) => toSharp(photo).png({ compressionLevel: 1 }) },
  ...byKey(FILTER_KEYS, enhanced),
} satisfies Record<string, Rendering>;

export type View = keyof typeof VIEWS;

export function isView(name: string): name is View {
  return Object.hasOwn(VIEWS, name);
}

/** A project may come from anywhere, so its records must not be able to lead out of its folder. */
function fileIn(folder: string, hash: string, format: string): string {
  if (/\W/.test(hash + format)) throw new Problem("The project's record of this photo is damaged.");
  return join(folder, hash.slice(0, 2), `${hash}.${format}`);
}

export function originalPath(folder: string, { hash, format }: Pick<StoredPhoto, 'hash' | 'format'>): string {
  return fileIn(join(folder, 'photos'), hash, format);
}

export function viewPath(folder: string, photo: StoredPhoto, view: View): string {
  if (view === 'colour' && photo.displayable) return originalPath(folder, photo);
  return fileIn(join(folder, 'cache', view), photo.hash, VIEWS[view].format);
}

/** Copies a photo in, byte for byte. Importing it again mends a copy that was lost or altered. */
export async function storePhotoBytes(folder: string, bytes: Buffer): Promise<NewPhoto> {
  const photo = await decodePhoto(bytes);
  const { format, displayable, width, height } = photo;
  const stored = { hash: contentHash(bytes), format, displayable, width, height };
  const copy = originalPath(folder, stored);
  if (!existsSync(copy) || !bytes.equals(await readFile(copy))) {
    await mkdir(dirname(copy), { recursive: true });
    await writeWhole(copy, bytes);
  }
  await writeImage(viewPath(folder, stored, 'thumbnail'), VIEWS.thumbnail.render(photo));
  return { ...stored, capture: photo.capture, fingerprint: await fingerprintOf(photo) };
}

export async function storePhoto(folder: string, path: string): Promise<NewPhoto> {
  return storePhotoBytes(folder, await readPhotoFile(path));
}

/** The photo as it was imported, or a Problem: nothing is ever shown or exported under the wrong identity. */
export async function readOriginal(folder: string, stored: StoredPhoto): Promise<Buffer> {
  const path = originalPath(folder, stored);
  const lost = (how: string): Problem =>
    new Problem(
      `The project's copy of the photo ${how}. Import the original again: its grades and masks are kept.`,
    );
  if (!existsSync(path)) throw lost('is missing');
  const bytes = await readPhotoFile(path);
  if (contentHash(bytes) !== stored.hash) throw lost('has been altered');
  return bytes;
}

/** For display or export. Earlier releases accepted files of several pictures, so the first, which was graded, is decoded. */
export async function decodeOriginal(folder: string, stored: StoredPhoto): Promise<Photo> {
  return decodeFirstPhoto(await readOriginal(folder, stored));
}

export async function renderView(folder: string, stored: StoredPhoto, view: View): Promise<void> {
  const photo = await decodeOriginal(folder, stored);
  await writeImage(viewPath(folder, stored, view), await VIEWS[view].render(photo));
}
