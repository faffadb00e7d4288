import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DATA, type Scratch } from '../support/files.ts';

/** IDRiD part A's 81 photos, of 12 megapixels. */
export function largePhotos() {
  const cwd = join(DATA, 'idrid', 'A. Segmentation');
  return globSync('**/*.jpg', { cwd })
    .sort()
    .map((name) => join(cwd, name));
}

/** Those photos over and over. Bytes after a JPEG's end make each file distinct, and change no pixel. */
export function largeBatch(folder: Scratch, count: number) {
  const photos = largePhotos();
  for (let n = 0; n < count; n++)
    folder.write(
      `batch/${n}.jpg`,
      Buffer.concat([readFileSync(photos[n % photos.length]), Buffer.from(String(n))]),
    );
  return folder.path('batch');
}
