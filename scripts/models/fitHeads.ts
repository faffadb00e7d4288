// The recipe's last step. It analyses the validation photos through the engine, adds their lesions to the grader's
// heads, calibrates those and chooses their thresholds, and writes the reference set's diseased eyes.
// Usage: node scripts/models/fitHeads.ts CHECKPOINTS [MODELS]
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ALARMS, type Answers } from '../../electron/engine/learning/questions.ts';
import { writeDiseasedEyes } from '../../electron/engine/learning/referenceSet.ts';
import { refitHead } from '../../electron/engine/learning/refit.ts';
import { BUNDLED_MODELS } from '../../electron/engine/locations.ts';
import {
  FEATURES,
  GRADER_FEATURES,
  headBytes,
  LESION_MEASURES,
} from '../../electron/engine/networks/heads.ts';
import { readSeen } from '../../electron/engine/networks/modelSet.ts';
import { writeCard, writeSeen } from '../../electron/engine/networks/parts.ts';
import { waistChannels } from '../../electron/engine/networks/waist.ts';
import { HEADS, type HeadTask } from '../../shared/models.ts';
import { networksIn, seePhoto } from './seePhoto.ts';

/** What models/recipe/grader.py leaves for each head. */
type Handover = Record<
  HeadTask,
  {
    classes: string[];
    rows: { weights: number[]; bias: number }[];
    validation: { path: string; patient: string; answers: Answers }[];
  }
>;

const [work, folder = BUNDLED_MODELS] = process.argv.slice(2) as [string, string?];
const handover = JSON.parse(readFileSync(join(work, 'heads.json'), 'utf8')) as Handover;
const networks = await networksIn(folder);
const { grader } = networks;

const reference = [];
for (const task of HEADS) {
  const { classes, rows, validation } = handover[task];
  const examples = [];
  for (const photo of validation)
    examples.push({ ...photo, ...(await seePhoto(networks, work, photo.path, task)) });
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
writeDiseasedEyes(join(folder, 'grader'), reference, waistChannels(grader));
