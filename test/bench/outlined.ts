// Public photos with their masks, for the benchmarks that score a detector.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readMaskFile } from '../../electron/engine/formats/maskFile.ts';
import { decodePhoto } from '../../electron/engine/formats/photo.ts';
import type { Layer } from '../../shared/layers.ts';
import { EMPTY } from '../../shared/masks/mask.ts';
import { DATA } from '../support/files.ts';

const IDRID = join(DATA, 'idrid', 'A. Segmentation');
const SPLITS = { training: 'a. Training Set', test: 'b. Testing Set' };

/** In IDRiD, a missing file means that there is no such lesion. */
export async function maskAt(path: string | undefined, layer: Layer) {
  return path && existsSync(path) ? ((await readMaskFile(path, layer))?.masks[layer] ?? EMPTY) : EMPTY;
}

/** The validation photos are those of the training split that the recipe does not teach. */
export function idridOutlined(part: 'training' | 'validation' | 'test') {
  const split = SPLITS[part === 'test' ? part : 'training'];
  const masks = globSync(join(IDRID, '2. All Segmentation Groundtruths', split, '*', '*.tif'));
  return globSync(join(IDRID, '1. Original Images', split, '*.jpg'))
    .sort()
    .filter((_, n) => part !== 'validation' || n % 9 === 3)
    .map((path) => ({
      name: basename(path, '.jpg'),
      open: () => decodePhoto(readFileSync(path)),
      truth: (layer: Layer) =>
        maskAt(
          masks.find((mask) => basename(mask) === `${basename(path, '.jpg')}_${layer}.tif`),
          layer,
        ),
    }));
}
