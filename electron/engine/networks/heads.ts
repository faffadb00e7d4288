// A head answers yes-or-no questions about a photo, each by a logistic regression on the photo's features.
import { readWeights, unusable, type HeadCard } from './cards.ts';
import { widthOf } from './features.ts';

export interface Head extends Pick<HeadCard, 'classes' | 'inputs' | 'thresholds' | 'effects'> {
  /** For each class, a weight for each feature and then the bias. */
  rows: Float32Array[];
}

export function readHead(folder: string, card: HeadCard): Head {
  try {
    const { classes, inputs, thresholds, effects } = card;
    const weights = new Float32Array(readWeights(folder, card));
    const width = widthOf(inputs) + 1;
    if (weights.length !== classes.length * width || !weights.every(Number.isFinite))
      throw new Error('its weights are not those of a head');
    const rows = classes.map((_, i) => weights.slice(i * width, (i + 1) * width));
    return { classes, inputs, thresholds, effects, rows };
  } catch (error) {
    throw unusable(folder, error);
  }
}

export function headBytes({ rows }: Pick<Head, 'rows'>): Buffer {
  return Buffer.concat(rows.map((row) => new Uint8Array(row.slice().buffer)));
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export function logitOf(row: Float32Array, features: Float32Array): number {
  // Any other sum would be a chance that means nothing.
  if (features.length !== row.length - 1) throw new Error('A head was given the features of other networks.');
  let logit = row[features.length];
  for (let i = 0; i < features.length; i++) logit += row[i] * features[i];
  return logit;
}

export function answersOf({ rows }: Pick<Head, 'rows'>, features: Float32Array): number[] {
  return rows.map((row) => sigmoid(logitOf(row, features)));
}

export function namedAnswers(head: Head, features: Float32Array): Record<string, number> {
  return Object.fromEntries(answersOf(head, features).map((chance, i) => [head.classes[i], chance]));
}

/** For each class, the chance from which its flag is raised. */
export const flagLevels = ({ thresholds, effects }: Head): Record<string, number> =>
  Object.fromEntries(
    Object.entries(thresholds).map(([name, level]) => [name, effects[name] === 'none' ? Infinity : level]),
  );
