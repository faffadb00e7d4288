// Chooses the sizes of Prasad's detectors on CHASE_DB1's and IDRiD's training masks, and scores them there.
// Usage: node test/bench/prasad.ts. It prints what belongs in methods/prasadDetectors.ts.
import { sum } from 'd3-array';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodePhoto, type Picture } from '../../electron/engine/formats/photo.ts';
import { PRASAD_BOX } from '../../electron/engine/imaging/enhancements.ts';
import { wholeField } from '../../electron/engine/imaging/fields.ts';
import { stretchedGrey } from '../../electron/engine/imaging/grey.ts';
import {
  findExudates,
  findRedLesions,
  findVessels,
  prepare,
  SIZES,
} from '../../electron/engine/methods/prasadDetectors.ts';
import { components } from '../../shared/masks/components.ts';
import {
  area,
  EMPTY,
  fromPixels,
  intersect,
  overlaps,
  toPixels,
  unionAll,
  type Mask,
} from '../../shared/masks/mask.ts';
import { readCsv } from '../support/cli.ts';
import { DATA } from '../support/files.ts';
import { idridOutlined, maskAt } from './outlined.ts';

/** How much of the truth was found, and how much of what was marked is true. */
type Tally = [found: number, truth: number, right: number, marked: number];

async function shrunk(photo: Picture, masks: Mask[], level: number) {
  const field = await wholeField(photo, PRASAD_BOX);
  const { width, height } = photo;
  const truth = [];
  for (const mask of masks)
    truth.push(
      fromPixels(
        (await stretchedGrey({ width, height, values: toPixels(mask, photo) }, field)).values,
        level,
      ),
    );
  return { prepared: await prepare(field), truth, width: field.width };
}

function byLesion(marks: Mask[], truth: Mask, width: number): Tally {
  const lesions = components(truth, width);
  const all = unionAll(marks);
  const touching = (some: Mask[], mask: Mask) => some.filter((each) => overlaps(each, mask)).length;
  return [touching(lesions, all), lesions.length, touching(marks, truth), marks.length];
}

function scoreOf(tallies: Tally[]) {
  const [found, truth, right, marked] = [0, 1, 2, 3].map((n) => sum(tallies, (each) => each[n]));
  const sensitivity = found / truth;
  const precision = right / (marked || 1);
  return { sensitivity, precision, f1: (2 * sensitivity * precision) / (sensitivity + precision || 1) };
}

/** One size at a time, until none gains. `score` gives a figure for each thing that is detected. */
async function chosen<Sizes extends Record<string, number>>(
  start: Sizes,
  choices: Record<keyof Sizes, number[]>,
  score: (sizes: Sizes) => Promise<ReturnType<typeof scoreOf>[]>,
) {
  const total = (scores: { f1: number }[]) => sum(scores, ({ f1 }) => f1);
  let best = { sizes: start, scores: await score(start) };
  console.log('As it stands:', best);
  const tried = new Set([JSON.stringify(start)]);
  for (let before = -1; total(best.scores) > before + 0.002;) {
    before = total(best.scores);
    for (const [name, values] of Object.entries(choices))
      for (const value of values) {
        const sizes = { ...best.sizes, [name]: value };
        if (tried.has(JSON.stringify(sizes))) continue;
        tried.add(JSON.stringify(sizes));
        const scores = await score(sizes);
        if (total(scores) > total(best.scores)) best = { sizes, scores };
      }
  }
  console.log('Chosen:', best);
  return best.sizes;
}

const chase = await Array.fromAsync(
  readCsv(join(DATA, 'vessels/labels.csv')).filter(
    ({ file, split }) => file.startsWith('chase/') && split === 'train',
  ),
  async ({ file, mask }) =>
    shrunk(
      await decodePhoto(readFileSync(join(DATA, 'vessels', file))),
      [await maskAt(join(DATA, 'vessels', mask), 'VS')],
      128,
    ),
);
const vesselSizes = await chosen(
  SIZES.vessels,
  { disc: [9, 13, 17, 21], level: [8, 12, 16, 20, 26], leastArea: [30, 100, 200, 400] },
  async (sizes) => {
    const tallies = await Array.fromAsync(chase, async ({ prepared, truth: [truth] }): Promise<Tally> => {
      const marked = await findVessels(prepared, sizes);
      const shared = area(intersect(marked, truth));
      return [shared, area(truth), shared, area(marked)];
    });
    return [scoreOf(tallies)];
  },
);

// Every other photo, for time.
const idrid = await Array.fromAsync(
  idridOutlined('training').filter((_, n) => n % 2 === 0),
  async ({ open, truth }) => {
    const photo = await shrunk(await open(), [await truth('MA'), await truth('HE'), await truth('EX')], 64);
    return { ...photo, vessels: await findVessels(photo.prepared, vesselSizes) };
  },
);
// As many healthy eyes, where every mark is false. Sizes that are set on diseased eyes alone mark healthy ones too.
const GRADED = join(DATA, 'idrid', 'B. Disease Grading');
const healthy = readCsv(globSync(join(GRADED, '2. Groundtruths', 'a.*.csv'))[0])
  .filter((row) => row['Retinopathy grade'] === '0')
  .slice(0, idrid.length);
for (const row of healthy) {
  const path = join(GRADED, '1. Original Images', 'a. Training Set', `${row['Image name']}.jpg`);
  const photo = await shrunk(await decodePhoto(readFileSync(path)), [EMPTY, EMPTY, EMPTY], 64);
  idrid.push({ ...photo, vessels: await findVessels(photo.prepared, vesselSizes) });
}
await chosen(
  SIZES.red,
  {
    edges: [50, 70, 100, 130],
    closing: [3, 5, 7],
    margin: [3, 5, 9],
    opening: [1, 3],
    darker: [0, 6, 10, 15],
    largestMicroaneurysm: [20, 30, 45, 70],
  },
  async (sizes) => {
    const tallies = await Array.fromAsync(idrid, async ({ prepared, vessels, truth, width }) => {
      const { microaneurysms, haemorrhages } = await findRedLesions(prepared, vessels, sizes);
      return [microaneurysms, haemorrhages].map((marks, n) => byLesion(marks, truth[n], width));
    });
    return [0, 1].map((n) => scoreOf(tallies.map((each) => each[n])));
  },
);
await chosen(
  SIZES.exudates,
  { disc: [3, 5, 9, 15], level: [4, 5, 6, 9, 12, 20], leastArea: [1, 2, 5], margin: [3, 5, 9] },
  async (sizes) => [
    scoreOf(
      await Array.fromAsync(idrid, async ({ prepared, vessels, truth, width }) =>
        byLesion(await findExudates(prepared, vessels, sizes), truth[2], width),
      ),
    ),
  ],
);
