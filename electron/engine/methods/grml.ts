// Chen et al.: labels for three diseases spread over a graph of all the photos, labelled or not.
import { contains, fromPixels } from '../../../shared/masks/mask.ts';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import type { Picture } from '../formats/photo.ts';
import { squareField } from '../imaging/fields.ts';
import { autoCorrelogram, edgeDirections, labHistogram, waveletTexture } from '../imaging/globalFeatures.ts';
import { asPicture, luminanceOf, type Grey } from '../imaging/grey.ts';
import { cannyEdges, morphed } from '../imaging/greyOps.ts';
import type { Crop } from '../imaging/retina.ts';
import { sift, type KeyPoint } from '../imaging/sift.ts';
import { neighboursOf } from '../learning/classifiers/classical.ts';
import { scaler, type Row } from '../learning/classifiers/classifier.ts';
import { spreadDiseases } from '../learning/classifiers/propagation.ts';
import { supportVectors } from '../learning/classifiers/svm.ts';
import type { Answers } from '../learning/questions.ts';
import { meanOf } from '../learning/statistics.ts';
import type { Method } from './method.ts';
import { vocabulary } from './visualWords.ts';

const SIDE = 320;
/** A fundus has little contrast, so these lie far below the usual ones. */
const [EDGES, SIFT_CONTRAST] = [[20, 40], 0.002];
const MOST_KEY_POINTS = 200;
const WORDS = 500;

export interface Features {
  global: number[];
  descriptors: Uint8Array[];
}

async function described(
  photo: Picture,
): Promise<{ field: Crop; grey: Grey; edges: Grey; points: KeyPoint[] }> {
  const crop = await squareField(photo, SIDE);
  const grey = luminanceOf(crop);
  // The field's rim is the strongest edge in any photo, and says nothing of the eye.
  const { values: inside } = await morphed({ ...grey, values: crop.inside }, 'ERODE', 15);
  const within = fromPixels(inside);
  const points = await sift(grey, SIFT_CONTRAST, MOST_KEY_POINTS, (point) => contains(within, point, SIDE));
  return { field: { ...crop, inside }, grey, points, edges: await cannyEdges(grey, EDGES[0], EDGES[1]) };
}

/** Each kind of features as rows, scaled by what the first `known` photos show. */
export async function featureSets(
  all: readonly Features[],
  known: number,
): Promise<Record<'both' | 'global features' | 'visual words', Row[]>> {
  const wordsOf = await vocabulary(
    all.slice(0, known).map(({ descriptors }) => descriptors),
    WORDS,
  );
  const [global, words] = [
    all.map((each) => each.global),
    all.map(({ descriptors }) => wordsOf(descriptors)),
  ].map((rows) => {
    // Roots tame histograms' few large bins.
    const roots = rows.map((row) => row.map(Math.sqrt));
    return roots.map(scaler(roots.slice(0, known), 'standard'));
  });
  return {
    both: global.map((row, i) => Float32Array.of(...row, ...words[i])),
    'global features': global,
    'visual words': words,
  };
}

function bySvm(known: Row[], answers: Answers[], tested: Row[]): number[][] {
  const each = DISEASE_KEYS.map((_, disease) => {
    const labels = answers.flatMap((some) => some[disease] ?? []);
    if (new Set(labels).size < 2) return tested.map(() => labels.at(0) ?? 0);
    const predict = supportVectors(
      { rows: known.filter((_, i) => answers[i][disease] !== null), labels, classes: 2 },
      'rbf',
    );
    return tested.map((row) => predict(row)[1]);
  });
  return tested.map((_, i) => each.map((chances) => chances[i]));
}

export const method: Method<Features, 'neighbours'> = {
  classOf: null,
  // Of the k-NN that it is compared with.
  settings: { neighbours: { usual: 500, paper: 500, least: 1 } },

  async stages(photo) {
    const { field, grey, edges, points } = await described(photo);
    const marked = asPicture(grey);
    for (const { x, y } of points)
      for (const near of [0, 1, SIDE, SIDE + 1]) marked.pixels.set([0, 229, 255], 3 * (y * SIDE + x + near));
    return { Cropped: field, Edges: asPicture(edges), 'SIFT key points': marked };
  },

  async features({ open }) {
    const { field, grey, edges, points } = await described(await open());
    return {
      global: [
        ...(await labHistogram(field)),
        ...(await autoCorrelogram(field)),
        ...edgeDirections(grey, edges, field.inside),
        ...waveletTexture(grey),
      ],
      descriptors: points.map(({ descriptor }) => descriptor),
    };
  },

  async *learn({ training, validation, test }, { neighbours }) {
    const samples = [...training, ...validation];
    const answers = samples.map(({ diseases }) => diseases);
    const sets = await featureSets([...samples.map(({ features }) => features), ...test], samples.length);
    for (const [name, rows] of Object.entries(sets)) {
      const [known, tested] = [rows.slice(0, samples.length), rows.slice(samples.length)];
      yield { name: `Graph, ${name}`, chances: spreadDiseases(rows, answers).slice(samples.length) };
      yield { name: `SVM, ${name}`, chances: bySvm(known, answers, tested) };
      const votes = tested.map((row) => {
        const near = neighboursOf(row, known, neighbours);
        return DISEASE_KEYS.map(
          (_, disease) => meanOf(Number)(near.flatMap(({ index }) => answers[index][disease] ?? [])) ?? 0,
        );
      });
      yield { name: `k-NN, ${name}`, chances: votes };
    }
  },
};
