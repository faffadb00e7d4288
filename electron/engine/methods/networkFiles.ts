// A method's network as two files: NAME.json for its layers, and NAME.bin for its weights.
import type * as tf from '@tensorflow/tfjs';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { BUNDLED_MODELS } from '../locations.ts';
import { checkedWeights } from '../networks/cards.ts';
import { modelFrom, topologyOf, weightBytes } from '../networks/network.ts';
import type { Files } from './method.ts';

const cardSchema = z.object({ sha256: z.hash('sha256') });
const cardOf = (folder: string): z.infer<typeof cardSchema> =>
  cardSchema.parse(JSON.parse(readFileSync(join(BUNDLED_MODELS, folder, 'card.json'), 'utf8')));

export const bundledRevision = (folder: string): string => cardOf(folder).sha256.slice(0, 12);

export function bundledFiles(name: string, folder: string): Files {
  const weights = gunzipSync(readFileSync(join(BUNDLED_MODELS, folder, 'weights.bin.gz')));
  return {
    [`${name}.json`]: readFileSync(join(BUNDLED_MODELS, folder, 'model.json')),
    [`${name}.bin`]: new Uint8Array(checkedWeights(weights, cardOf(folder))),
  };
}

export function filesOf(name: string, model: tf.LayersModel): Files {
  const specs = model.weights.map(({ originalName, shape }) => ({
    name: originalName,
    shape: shape as number[],
    dtype: 'float32' as const,
    quantization: { dtype: 'float16' as const },
  }));
  return {
    [`${name}.json`]: Buffer.from(topologyOf({ model, specs })),
    [`${name}.bin`]: weightBytes({ model, specs }),
  };
}

export async function modelIn(files: Files, name: string): Promise<tf.LayersModel> {
  const topology = new TextDecoder().decode(files[`${name}.json`]);
  return (await modelFrom(topology, new Uint8Array(files[`${name}.bin`]).buffer)).model;
}
