import * as tf from '@tensorflow/tfjs';
import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { withOpenCv } from '../imaging/opencv.ts';
import { DESCRIPTOR_LENGTH } from '../imaging/sift.ts';
import { valuesOf } from '../networks/values.ts';

/** K-means sees this many descriptors for each word. */
const SAMPLES_A_WORD = 30;
const ROUNDS = 10;
/** OpenCV's KMEANS_PP_CENTERS, which its types leave out. */
const PLUS_PLUS_CENTRES = 2;

/** Learns words from some photos' SIFT descriptors. Each word is a descriptor's length of the list. */
export async function vocabulary(photos: readonly Uint8Array[][], size: number): Promise<number[]> {
  const drawn = shuffler(randomLcg(0.5))(photos.flat()).slice(0, size * SAMPLES_A_WORD);
  const count = Math.min(size, drawn.length);
  if (count === 0) return [];
  return withOpenCv((cv, own) => {
    const data = own(new cv.Mat(drawn.length, DESCRIPTOR_LENGTH, cv.CV_32F));
    drawn.forEach((descriptor, i) => data.data32F.set(descriptor, i * DESCRIPTOR_LENGTH));
    const centres = own(new cv.Mat());
    const until = new cv.TermCriteria(cv.TermCriteria_MAX_ITER as number, ROUNDS, 0);
    cv.setRNGSeed(1);
    cv.kmeans(data, count, own(new cv.Mat()), until, 1, PLUS_PLUS_CENTRES, centres);
    return Array.from(centres.data32F, (value) => Math.round(value * 100) / 100);
  });
}

export function sharesOfWords(words: number[], descriptors: Uint8Array[]): number[] {
  const shares = range(words.length / DESCRIPTOR_LENGTH).map(() => 0);
  if (descriptors.length === 0 || words.length === 0) return shares;
  const nearest = valuesOf(() => {
    const [centres, points] = [words, Buffer.concat(descriptors)].map((all) =>
      tf.tensor(Float32Array.from(all)).reshape([-1, DESCRIPTOR_LENGTH]),
    );
    return points.matMul(centres, false, true).mul(2).sub(centres.square().sum(1)).argMax(1);
  });
  for (const word of nearest) shares[word] += 1 / descriptors.length;
  return shares;
}
