// The file that goes with exported masks, so that another project knows their own layers.
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { isFreeCode, MOST_OWN_LAYERS, OWN_KEYS, type OwnLayer } from '../../../shared/ownLayers.ts';
import { Problem } from '../problem.ts';

export const LAYER_LIST = 'redfree-layers.txt';

export const ownLayerSchema = z.object({
  code: z.string().refine(isFreeCode, 'That cannot be the code of a layer.'),
  name: z
    .string()
    .trim()
    .normalize()
    .min(1, 'Name the layer.')
    .max(40, 'Use at most 40 characters.')
    .regex(/[\p{L}\p{N}]/u, 'Name the layer.'),
  colour: z.string().regex(/^#[\da-f]{6}$/i, 'Give the colour as in #c86bff.'),
  key: z.enum(OWN_KEYS, `The key must be one of ${OWN_KEYS.join(', ')}.`).nullable(),
  kind: z.enum(['lesion', 'region']),
}) satisfies z.ZodType<OwnLayer>;

export const ownLayersSchema = z.array(ownLayerSchema).max(MOST_OWN_LAYERS);

export async function writeLayerList(folder: string, layers: readonly OwnLayer[]): Promise<void> {
  if (layers.length > 0) await writeFile(join(folder, LAYER_LIST), JSON.stringify(layers, null, 2));
}

export async function readLayerList(path: string): Promise<OwnLayer[]> {
  try {
    return ownLayersSchema.parse(
      (await stat(path)).size < 100_000 && JSON.parse(await readFile(path, 'utf8')),
    );
  } catch {
    throw new Problem('This is not a list of layers as Redfree writes it.');
  }
}
