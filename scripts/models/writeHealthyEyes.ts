// Writes the reference set's healthy eyes. Run it after fitHeads.ts, since they are tied to the diseased ones.
// Usage: (cd models && python -m recipe.healthy --data DATA) | node scripts/models/writeHealthyEyes.ts CHECKPOINTS [MODELS]
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { writeHealthyEyes, type ReferenceEye } from '../../electron/engine/learning/referenceSet.ts';
import { BUNDLED_MODELS } from '../../electron/engine/locations.ts';
import { GRADER_FEATURES } from '../../electron/engine/networks/heads.ts';
import { waistChannels } from '../../electron/engine/networks/waist.ts';
import { networksIn, seePhoto } from './seePhoto.ts';

const [work, folder = BUNDLED_MODELS] = process.argv.slice(2) as [string, string?];
const paths = z.array(z.string()).parse(await json(process.stdin));
const networks = await networksIn(folder);
const eyes: ReferenceEye[] = [];
for (const [n, path] of paths.entries()) {
  const { maps, features } = await seePhoto(networks, work, path, 'grade');
  const measures = [...features.subarray(GRADER_FEATURES)];
  eyes.push({ shows: [], half: n % 2 ? 'judging' : 'rehearsed', maps, measures });
}
writeHealthyEyes(join(folder, 'grader'), eyes, waistChannels(networks.grader));
