// The project's files of photos. Storing and rendering decode them, so those run in a worker.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Sharp } from 'sharp';
import writeFileAtomic from 'write-file-atomic';
import type { Size } from '../../../shared/geometry.ts';
import { writeImage } from '../formats/maskImages.ts';
import { contentHash, decodePhoto, readPhotoFile, toSharp, type Picture } from '../formats/photo.ts';
import { Problem } from '../problem.ts';

export interface StoredPhoto extends Size {
  hash: string;
  format: string;
  displayable: boolean;
}

const VIEWS = {
  thumbnail: {
    format: 'jpg',
    render: (photo: Picture): Sharp => toSharp(photo).resize(192, 144, { fit: 'cover' }).jpeg(),
  },
  colour: { format: 'png', render: (photo: Picture): Sharp => toSharp(photo).png({ compressionLevel: 1 }) },
};

export type View = keyof typeof VIEWS;

export function isView(name: string): name is View {
  return Object.hasOwn(VIEWS, name);
}

export function originalPath(folder: string, { hash, format }: Pick<StoredPhoto, 'hash' | 'format'>): string {
  return join(folder, 'photos', hash.slice(0, 2), `${hash}.${format}`);
}

export function viewPath(folder: string, photo: StoredPhoto, view: View): string {
  if (view === 'colour' && photo.displayable) return originalPath(folder, photo);
  return join(folder, 'cache', view, photo.hash.slice(0, 2), `${photo.hash}.${VIEWS[view].format}`);
}

/** Copies a photo in, byte for byte. Importing it again mends a copy that was lost or altered. */
export async function storePhoto(folder: string, path: string): Promise<StoredPhoto | { refused: string }> {
  const read = await readPhotoFile(path)
    .then(async (bytes) => ({ bytes, photo: await decodePhoto(bytes) }))
    .catch((error: unknown) => {
      if (error instanceof Problem) return { refused: error.message };
      throw error;
    });
  if ('refused' in read) return read;
  const { format, displayable, width, height } = read.photo;
  const stored = { hash: contentHash(read.bytes), format, displayable, width, height };
  const copy = originalPath(folder, stored);
  if (!existsSync(copy) || !read.bytes.equals(await readFile(copy))) {
    await mkdir(dirname(copy), { recursive: true });
    await writeFileAtomic(copy, read.bytes);
  }
  await writeImage(viewPath(folder, stored, 'thumbnail'), VIEWS.thumbnail.render(read.photo));
  return stored;
}

export async function renderView(folder: string, stored: StoredPhoto, view: View): Promise<void> {
  const photo = await decodePhoto(await readPhotoFile(originalPath(folder, stored)));
  await writeImage(viewPath(folder, stored, view), VIEWS[view].render(photo));
}
