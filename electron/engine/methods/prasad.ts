// Prasad, Vibha and Venugopal: lesions by morphology, and a random forest on the photo's texture.
import { mean, range, sum } from 'd3-array';
import { z } from 'zod';
import { area, toPixels, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import type { Picture } from '../formats/photo.ts';
import { PRASAD_BOX } from '../imaging/enhancements.ts';
import { wholeField } from '../imaging/fields.ts';
import { asPicture, type Grey } from '../imaging/grey.ts';
import { cooccurrenceStatistics, histogramStatistics } from '../imaging/texture.ts';
import { randomForest, throughForest } from '../learning/classifiers/ensembles.ts';
import { bestFirstColumns } from '../learning/classifiers/selection.ts';
import { treeSchema } from '../learning/classifiers/tree.ts';
import { tableOf, type Method, type Outcome, type Sample } from './method.ts';
import { findExudates, findRedLesions, findVessels, prepare, SIZES } from './prasadDetectors.ts';

const CLASSES = 4;
const OFFSETS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
] as const;

export interface Features {
  texture: Record<string, number>;
  lesions: Record<`${'MA' | 'HE' | 'EX'} ${'count' | 'area'}`, number>;
}

const fittedSchema = z.object({ selected: z.array(z.string()), forest: z.array(treeSchema).min(1) });
type Fitted = z.infer<typeof fittedSchema>;

async function segmented(photo: Picture): Promise<{
  enhanced: Grey;
  inside: Uint8Array;
  masks: Record<'Vessels' | 'Edges' | 'Microaneurysms' | 'Haemorrhages' | 'Exudates', Mask[]>;
}> {
  const field = await wholeField(photo, PRASAD_BOX);
  const prepared = await prepare(field);
  const vessels = await findVessels(prepared);
  const red = await findRedLesions(prepared, vessels);
  const masks = {
    Vessels: [vessels],
    Edges: [red.edges],
    Microaneurysms: red.microaneurysms,
    Haemorrhages: red.haemorrhages,
    Exudates: await findExudates(prepared, vessels),
  };
  return { enhanced: prepared.enhanced, inside: field.inside, masks };
}

async function features(photo: Picture): Promise<Features> {
  const { enhanced, inside, masks } = await segmented(photo);
  const directions = OFFSETS.map((offset) => cooccurrenceStatistics(enhanced, inside, offset, 8));
  const averaged = Object.keys(directions[0]).map(
    (name) => [name, mean(directions, (each) => each[name]) ?? 0] as const,
  );
  return {
    texture: { ...histogramStatistics(enhanced, inside), ...Object.fromEntries(averaged) },
    lesions: {
      'MA count': masks.Microaneurysms.length,
      'HE count': masks.Haemorrhages.length,
      'EX count': masks.Exudates.length,
      'MA area': sum(masks.Microaneurysms, area),
      'HE area': sum(masks.Haemorrhages, area),
      'EX area': sum(masks.Exudates, area),
    },
  };
}

/** The paper's own table, which is not the clinical scale. Where its rows overlap, the higher wins. */
export function ruleClass(microaneurysms: number, haemorrhages: number): number {
  if (microaneurysms >= 15 || haemorrhages >= 5) return 3;
  if (microaneurysms >= 6 || haemorrhages >= 1) return 2;
  return microaneurysms >= 1 ? 1 : 0;
}

export function rowOf({ texture, lesions }: Features, names: readonly string[]): number[] {
  const all: Record<string, number> = { ...texture, ...lesions };
  return names.map((name) => all[name]);
}

export function selectAmong(samples: Sample<Features>[], names: string[]): string[] {
  return bestFirstColumns(tableOf(samples, CLASSES, (each) => rowOf(each.features, names))).map(
    (j) => names[j],
  );
}

const chancesBy = ({ selected, forest }: Fitted, found: Features): number[] =>
  throughForest(forest)(rowOf(found, selected));

export const method: Method<Features, 'trees', Fitted> = {
  settings: { trees: { usual: 100, paper: 100, least: 1 } },
  revision: Object.values(SIZES)
    .flatMap((sizes) => Object.values(sizes))
    .join('.'),
  fitted: fittedSchema,
  features,

  async stages(photo) {
    const { enhanced, masks } = await segmented(photo);
    const shown = Object.entries(masks).map(
      ([name, patches]) =>
        [name, asPicture({ ...enhanced, values: toPixels(unionAll(patches), enhanced) })] as const,
    );
    return { 'Green, median, CLAHE': asPicture(enhanced), ...Object.fromEntries(shown) };
  },

  *learn({ training, validation, test }, { trees }) {
    const samples = [...training, ...validation];
    function byForest(name: string, offered: object): Outcome<Fitted> {
      const selected = selectAmong(samples, Object.keys(offered));
      const table = tableOf(samples, CLASSES, (each) => rowOf(each.features, selected));
      const fitted = { selected, forest: randomForest(table, trees) };
      return {
        name,
        chances: test.map((each) => chancesBy(fitted, each.features)),
        note: `Selected: ${selected.join(', ')}.`,
        trained: { fitted, files: {} },
      };
    }
    function byRule(name: string, rule: (lesions: Features['lesions']) => number): Outcome<Fitted> {
      const called = test.map((each) => rule(each.features.lesions));
      return { name, chances: called.map((one) => range(CLASSES).map((label) => Number(label === one))) };
    }
    const { texture, lesions } = samples[0].features;
    const byRed = (found: Features['lesions']): number => ruleClass(found['MA count'], found['HE count']);
    yield byForest('Random forest', texture);
    yield byForest('Random forest, with lesion counts and areas (ours)', { ...texture, ...lesions });
    yield byRule("The paper's rule table", byRed);
    yield byRule('The rule table, with exudates as moderate (ours)', (found) =>
      Math.max(byRed(found), found['EX count'] > 0 ? 2 : 0),
    );
  },

  classifier: ({ fitted }) =>
    Promise.resolve({
      chances: async (photo) => chancesBy(fitted, await features(photo)),
      [Symbol.dispose]: () => undefined,
    }),
};
