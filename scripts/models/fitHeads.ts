// The recipe's last step. It analyses the validation photos through the engine, adds their lesions to the grader's
// heads, calibrates those and chooses their thresholds, and writes the reference set.
// Usage: node scripts/models/fitHeads.ts CHECKPOINTS [MODELS]
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { graderCrop, observe, type Observation } from '../../electron/engine/analysis/observe.ts';
import { decodePhoto } from '../../electron/engine/formats/photo.ts';
import { ALARMS, type Answers } from '../../electron/engine/learning/questions.ts';
import { writeReferenceSet } from '../../electron/engine/learning/referenceSet.ts';
import { refitHead } from '../../electron/engine/learning/refit.ts';
import { BUNDLED_MODELS } from '../../electron/engine/locations.ts';
import { readCard, type NetworkCard } from '../../electron/engine/networks/cards.ts';
import {
  FEATURES,
  GRADER_FEATURES,
  headBytes,
  LESION_MEASURES,
} from '../../electron/engine/networks/heads.ts';
import { readSeen } from '../../electron/engine/networks/modelSet.ts';
import { loadNetwork, type Networks } from '../../electron/engine/networks/network.ts';
import { normalise } from '../../electron/engine/networks/normalise.ts';
import { writeCard, writeSeen } from '../../electron/engine/networks/parts.ts';
import { fromWaist, toWaist, waistChannels } from '../../electron/engine/networks/waist.ts';
import { HEADS, NETWORKS, type HeadTask } from '../../shared/models.ts';
import { valuesOf } from '../../electron/engine/networks/values.ts';

/** What models/recipe/grader.py leaves for each head. */
type Handover = Record<
  HeadTask,
  {
    classes: string[];
    rows: { weights: number[]; bias: number }[];
    validation: { path: string; patient: string; answers: Answers }[];
  }
>;

interface Seen {
  maps: Float32Array;
  features: Float32Array;
  observation?: Observation;
}

const [work, folder = BUNDLED_MODELS] = process.argv.slice(2) as [string, string?];
const handover = JSON.parse(readFileSync(join(work, 'heads.json'), 'utf8')) as Handover;
const networks = {} as Networks;
for (const task of NETWORKS)
  networks[task] = await loadNetwork(join(folder, task), readCard(join(folder, task), task) as NetworkCard);
const { grader } = networks;

/** Only grades need the lesions. Results are cached, since this takes minutes. */
async function see(path: string, task: HeadTask): Promise<Seen> {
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
  writeFileSync(cached, serialize({ maps, features, observation } satisfies Seen));
  return { maps, features, observation };
}

const reference = [];
for (const task of HEADS) {
  const { classes, rows, validation } = handover[task];
  const examples = [];
  for (const photo of validation) examples.push({ ...photo, ...(await see(photo.path, task)) });
  const first = {
    rows: rows.map(({ weights, bias }) =>
      Float32Array.of(...weights, ...new Float32Array(LESION_MEASURES), bias),
    ),
    // No photo reaches these, so the alarms' own sensitivities decide the new ones.
    thresholds: Object.fromEntries(ALARMS[task].map(({ key }) => [key, 1])),
  };
  const { head, curves } = refitHead(task, first, examples, []);
  console.log(task, head.thresholds, 'cross-validated:', curves.points);

  const [to, weights] = [join(folder, task), headBytes(head)];
  mkdirSync(to, { recursive: true });
  writeFileSync(join(to, 'weights.bin'), weights);
  writeSeen(to, readSeen(join(folder, 'grader')));
  const { sha256, training } = grader.card;
  writeCard(to, {
    task,
    sha256: hash('sha256', weights),
    grader: sha256,
    classes,
    thresholds: head.thresholds,
    training,
    results: [],
  });

  const ill = examples
    .map((example) => ({
      ...example,
      shows: ALARMS[task].filter(({ holds }) => holds(example.answers)).map(({ key }) => key),
    }))
    .filter(({ shows }) => shows.length > 0)
    .sort((a, b) => a.shows.join().localeCompare(b.shows.join()));
  const patients = [...new Set(ill.map(({ patient }) => patient))];
  for (const { shows, patient, maps, features } of ill) {
    const half = patients.indexOf(patient) % 2 ? ('judging' as const) : ('rehearsed' as const);
    reference.push({ shows, half, maps, measures: [...features.subarray(GRADER_FEATURES, FEATURES)] });
  }
}
writeReferenceSet(join(folder, 'grader'), reference, waistChannels(grader));
