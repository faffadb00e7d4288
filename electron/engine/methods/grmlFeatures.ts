// How Chen et al. describe a photo: by its colour, edges and texture as a whole, and by visual words.
import { z } from 'zod';
import { contains, fromPixels } from '../../../shared/masks/mask.ts';
import type { Picture } from '../formats/photo.ts';
import { squareField } from '../imaging/fields.ts';
import { autoCorrelogram, edgeDirections, labHistogram, waveletTexture } from '../imaging/globalFeatures.ts';
import { asPicture, luminanceOf, type Grey } from '../imaging/grey.ts';
import { cannyEdges, morphed } from '../imaging/greyOps.ts';
import type { Crop } from '../imaging/retina.ts';
import { sift, type KeyPoint } from '../imaging/sift.ts';
import { scaledBy, scalesOf, scalesSchema } from '../learning/classifiers/classifier.ts';
import { sharesOfWords, vocabulary } from './visualWords.ts';

const SIDE = 320;
/** A fundus has little contrast, so these lie far below the usual ones. */
const EDGES = [20, 40];
const SIFT_CONTRAST = 0.002;
const MOST_KEY_POINTS = 200;
const WORDS = 500;

export interface Features {
  global: number[];
  descriptors: Uint8Array[];
}

/** What turns a photo's features into a row. */
export const codingSchema = z.object({ words: z.array(z.number()), scales: scalesSchema });
export type Coding = z.infer<typeof codingSchema>;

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

export async function stages(photo: Picture): Promise<Record<string, Picture>> {
  const { field, grey, edges, points } = await described(photo);
  const marked = asPicture(grey);
  for (const { x, y } of points)
    for (const near of [0, 1, SIDE, SIDE + 1]) marked.pixels.set([0, 229, 255], 3 * (y * SIDE + x + near));
  return { Cropped: field, Edges: asPicture(edges), 'SIFT key points': marked };
}

export async function features(photo: Picture): Promise<Features> {
  const { field, grey, edges, points } = await described(photo);
  return {
    global: [
      ...(await labHistogram(field)),
      ...(await autoCorrelogram(field)),
      ...edgeDirections(grey, edges, field.inside),
      ...waveletTexture(grey),
    ],
    descriptors: points.map(({ descriptor }) => descriptor),
  };
}

/** Roots tame a histogram's few large bins. */
const rootsOf = ({ global, descriptors }: Features, words: number[]): number[] =>
  [...global, ...sharesOfWords(words, descriptors)].map(Math.sqrt);

/** The global features, and then the visual words. */
export const rowOf = (found: Features, { words, scales }: Coding): Float32Array =>
  scaledBy(scales)(rootsOf(found, words));

/** A row for each photo, by a coding that is learnt from the first `known` of them. */
export async function coded(
  all: readonly Features[],
  known: number,
): Promise<{ coding: Coding; rows: Float32Array[] }> {
  const words = await vocabulary(
    all.slice(0, known).map(({ descriptors }) => descriptors),
    WORDS,
  );
  const roots = all.map((found) => rootsOf(found, words));
  const scales = scalesOf(roots.slice(0, known), 'standard');
  return { coding: { words, scales }, rows: roots.map(scaledBy(scales)) };
}
