// Runs a folder's networks on a validation photo, for the scripts that finish the recipe.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { graderCrop, observe } from '../../electron/engine/analysis/observe.ts';
import { decodePhoto } from '../../electron/engine/formats/photo.ts';
import { readCard, type NetworkCard } from '../../electron/engine/networks/cards.ts';
import { LESION_MEASURES } from '../../electron/engine/networks/heads.ts';
import { loadNetwork, type Networks } from '../../electron/engine/networks/network.ts';
import { normalise } from '../../electron/engine/networks/normalise.ts';
import { valuesOf } from '../../electron/engine/networks/values.ts';
import { fromWaist, toWaist } from '../../electron/engine/networks/waist.ts';
import { NETWORKS, type HeadTask } from '../../shared/models.ts';

interface Seen {
  maps: Float32Array;
  features: Float32Array;
}

/** Without the heads, which may not have been fitted yet. */
export async function networksIn(folder: string): Promise<Networks> {
  const networks = {} as Networks;
  for (const task of NETWORKS)
    networks[task] = await loadNetwork(join(folder, task), readCard(join(folder, task), task) as NetworkCard);
  return networks;
}

/** Only grades need the lesions. Results are cached under `work`, since a whole set takes minutes. */
export async function seePhoto(
  networks: Networks,
  work: string,
  path: string,
  task: HeadTask,
): Promise<Seen> {
  const { grader } = networks;
  const used = task === 'grade' ? Object.values(networks) : [grader];
  const cached = join(
    work,
    'seen',
    hash('sha256', JSON.stringify([path, used.map(({ card }) => [card.sha256, card.thresholds])])),
  );
  if (existsSync(cached)) return deserialize(readFileSync(cached)) as Seen;
  const picture = await decodePhoto(readFileSync(path));
  const crop = await graderCrop(picture, networks);
  if (!crop) throw new Error(`No retina in ${path}`);
  const maps = valuesOf(() => toWaist(grader, normalise(crop, grader.card.input)));
  const observation = task === 'grade' ? (await observe(picture, networks)).observation : undefined;
  const features =
    observation && 'features' in observation
      ? observation.features
      : Float32Array.of(...valuesOf(() => fromWaist(grader, [maps])), ...new Float32Array(LESION_MEASURES));
  mkdirSync(join(work, 'seen'), { recursive: true });
  writeFileSync(cached, serialize({ maps, features } satisfies Seen));
  return { maps, features };
}
