// What one shard of `analyze` leaves for `import`: all that the networks saw in each photo.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { LAYER_CODE } from '../../../shared/ownLayers.ts';
import { Problem } from '../problem.ts';
import type { PackedAnalysis } from '../project/observations.ts';
import { lesionsSchema, observationSchema, squareSchema } from './analysisSchemas.ts';
import { eyeOfFile } from './results.ts';

/** `number` is from 1 to `of`. */
export interface Shard {
  number: number;
  of: number;
}

/** In the folder of receipts: the file that names the shard, and the ending of each photo's. */
export const SHARD_FILE = 'shard.txt';
export const ANALYSIS_ENDING = '.analysis.json';

/**
 * By the name alone, so that shards which start at different times agree even if the folder has grown.
 * Fields that are named as one eye stay together, since one may show the macula for the others.
 */
export function isInShard(name: string, { number, of }: Shard): boolean {
  return (
    hash('sha256', (eyeOfFile({ file: name }) ?? name).normalize(), 'buffer').readUInt32BE() % of ===
    number - 1
  );
}

export interface ShardEntry extends PackedAnalysis {
  name: string;
  path: string;
  hash: string;
  networks: string;
}

const schema = z.object({
  name: z.string().min(1),
  path: z.string(),
  hash: z.hash('sha256'),
  networks: z.string(),
  observation: observationSchema,
  layers: z.array(
    z.object({
      layer: z.string().regex(LAYER_CODE),
      size: z.int().positive(),
      square: squareSchema,
      threshold: z.number(),
      lesions: lesionsSchema,
      deflated: z.base64().transform((text) => Buffer.from(text, 'base64')),
    }),
  ),
});

export function entryText({ observation, layers, ...entry }: ShardEntry): string {
  return JSON.stringify({
    ...entry,
    observation:
      'features' in observation ? { ...observation, features: [...observation.features] } : observation,
    layers: layers.map((layer) => ({ ...layer, deflated: layer.deflated.toString('base64') })),
  });
}

export function readEntry(text: string): ShardEntry {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new Problem('This result is damaged or cut short.');
  }
}
