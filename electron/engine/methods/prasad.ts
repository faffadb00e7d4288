// Prasad, Vibha and Venugopal: red lesions by morphology, and a random forest on the photo's texture.
// The paper gives no sizes or thresholds. These are in pixels and grey levels of its 720 × 560 picture.
import { mean, range, sum } from 'd3-array';
import { components } from '../../../shared/masks/components.ts';
import {
  area,
  fromPixels,
  intersect,
  subtract,
  toPixels,
  unionAll,
  type Mask,
} from '../../../shared/masks/mask.ts';
import type { Picture } from '../formats/photo.ts';
import { PRASAD_BOX, prasadEnhanced } from '../imaging/enhancements.ts';
import { wholeField } from '../imaging/fields.ts';
import { asPicture, greenOf, type Grey } from '../imaging/grey.ts';
import { cannyEdges, claheOf, medianFiltered, morphed } from '../imaging/greyOps.ts';
import { cooccurrenceStatistics, histogramStatistics } from '../imaging/texture.ts';
import { randomForest } from '../learning/classifiers/ensembles.ts';
import { bestFirstColumns } from '../learning/classifiers/selection.ts';
import { tableOf, type Method, type Outcome } from './method.ts';

const VESSELS = { disc: 13, level: 16, leastArea: 100 };
const LESIONS = { edges: [60, 130], closing: 5, opening: 3, largestMicroaneurysm: 30 };
const BORDER = 15;
const OFFSETS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
] as const;

interface Features {
  texture: Record<string, number>;
  lesions: Record<'MA count' | 'HE count' | 'MA area' | 'HE area', number>;
}

async function segmented(photo: Picture): Promise<{
  enhanced: Grey;
  inside: Uint8Array;
  masks: Record<'Vessels' | 'Edges' | 'Microaneurysms' | 'Haemorrhages', Mask[]>;
}> {
  const field = await wholeField(photo, PRASAD_BOX);
  const enhanced = await prasadEnhanced(field);
  const { width, height } = enhanced;
  const shaped = async (mask: Mask, ...how: [Parameters<typeof morphed>[1], number]): Promise<Mask> =>
    fromPixels((await morphed({ width, height, values: toPixels(mask, enhanced) }, ...how)).values);
  const within = await shaped(fromPixels(field.inside), 'ERODE', BORDER);

  const green = await medianFiltered(greenOf(field), 3);
  const ridges = await morphed(
    await claheOf({ ...green, values: green.values.map((value) => 255 - value) }),
    'TOPHAT',
    VESSELS.disc,
  );
  const Vessels = components(intersect(fromPixels(ridges.values, VESSELS.level), within), width).filter(
    (patch) => area(patch) >= VESSELS.leastArea,
  );
  const edges = intersect(
    fromPixels((await cannyEdges(enhanced, LESIONS.edges[0], LESIONS.edges[1])).values),
    within,
  );
  // A vessel's edges lie just outside it.
  const apart = subtract(
    await shaped(edges, 'CLOSE', LESIONS.closing),
    await shaped(unionAll(Vessels), 'DILATE', LESIONS.closing),
  );
  const spots = components(await shaped(apart, 'OPEN', LESIONS.opening), width);
  const small = (spot: Mask): boolean => area(spot) <= LESIONS.largestMicroaneurysm;
  const masks = {
    Vessels,
    Edges: [edges],
    Microaneurysms: spots.filter(small),
    Haemorrhages: spots.filter((spot) => !small(spot)),
  };
  return { enhanced, inside: field.inside, masks };
}

/** The paper's own table, which is not the clinical scale. Where its rows overlap, the higher wins. */
export function ruleClass(microaneurysms: number, haemorrhages: number): number {
  if (microaneurysms >= 15 || haemorrhages >= 5) return 3;
  if (microaneurysms >= 6 || haemorrhages >= 1) return 2;
  return microaneurysms >= 1 ? 1 : 0;
}

export const method: Method<Features, 'trees'> = {
  classOf: [0, 1, 2, 3, 3],
  settings: { trees: { usual: 100, paper: 100, least: 1 } },

  async stages(photo) {
    const { enhanced, masks } = await segmented(photo);
    const shown = Object.entries(masks).map(
      ([name, patches]) =>
        [name, asPicture({ ...enhanced, values: toPixels(unionAll(patches), enhanced) })] as const,
    );
    return { 'Green, median, CLAHE': asPicture(enhanced), ...Object.fromEntries(shown) };
  },

  async features({ open }) {
    const { enhanced, inside, masks } = await segmented(await open());
    const directions = OFFSETS.map((offset) => cooccurrenceStatistics(enhanced, inside, offset, 8));
    const averaged = Object.keys(directions[0]).map(
      (name) => [name, mean(directions, (each) => each[name]) ?? 0] as const,
    );
    const { Microaneurysms: dots, Haemorrhages: blots } = masks;
    return {
      texture: { ...histogramStatistics(enhanced, inside), ...Object.fromEntries(averaged) },
      lesions: {
        'MA count': dots.length,
        'HE count': blots.length,
        'MA area': sum(dots, area),
        'HE area': sum(blots, area),
      },
    };
  },

  *learn({ training, validation, test }, { trees }) {
    const samples = [...training, ...validation];
    function forest(name: string, named: (features: Features) => Record<string, number>): Outcome {
      const chosen = bestFirstColumns(tableOf(samples, 4, (features) => Object.values(named(features))));
      const row = (features: Features): number[] =>
        Object.values(named(features)).filter((_, j) => chosen.includes(j));
      const names = Object.keys(named(test[0])).filter((_, j) => chosen.includes(j));
      return {
        name,
        chances: test.map(row).map(randomForest(tableOf(samples, 4, row), trees)),
        note: `Selected: ${names.join(', ')}.`,
      };
    }
    yield forest('Random forest', ({ texture }) => texture);
    yield forest('Random forest, with lesion counts and areas (ours)', ({ texture, lesions }) => ({
      ...texture,
      ...lesions,
    }));
    const ruled = test.map(({ lesions }) => ruleClass(lesions['MA count'], lesions['HE count']));
    yield {
      name: "The paper's rule table",
      chances: ruled.map((called) => range(4).map((label) => Number(label === called))),
    };
  },
};
