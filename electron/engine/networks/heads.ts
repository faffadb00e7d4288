// A head answers yes-or-no questions about a photo, each by a logistic regression on the photo's features.
import { readWeights, unusable, type HeadCard } from './cards.ts';

/** A photo's features are the grader's, followed by the measures of its lesions. */
export const GRADER_FEATURES = 512;
export const LESION_MEASURES = 15;
export const FEATURES = GRADER_FEATURES + LESION_MEASURES;

export interface Head {
  /** For each question, a weight for each feature and then the bias. */
  rows: Float32Array[];
  thresholds: Record<string, number>;
}

export function readHead(folder: string, card: HeadCard): Head {
  try {
    const weights = new Float32Array(readWeights(folder, card));
    const width = FEATURES + 1;
    if (weights.length !== card.classes.length * width || !weights.every(Number.isFinite))
      throw new Error('its weights are not those of a head');
    return {
      rows: card.classes.map((_, i) => weights.slice(i * width, (i + 1) * width)),
      thresholds: card.thresholds,
    };
  } catch (error) {
    throw unusable(folder, error);
  }
}

export function headBytes({ rows }: Head): Buffer {
  return Buffer.concat(rows.map((row) => new Uint8Array(row.slice().buffer)));
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export function logitOf(row: Float32Array, features: Float32Array): number {
  let logit = row[FEATURES];
  for (let i = 0; i < features.length; i++) logit += row[i] * features[i];
  return logit;
}

export function answersOf({ rows }: Head, features: Float32Array): number[] {
  return rows.map((row) => sigmoid(logitOf(row, features)));
}
