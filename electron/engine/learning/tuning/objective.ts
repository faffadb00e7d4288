import type * as tf from '@tensorflow/tfjs';

export type Random = () => number;

/** The data, loss and optimiser with which one kind of network is fine-tuned. */
export interface Objective {
  variables: tf.Variable[];
  optimiser: tf.Optimizer;
  /** The peak learning rate. */
  rate: number;
  metric: string;
  /** Draws a batch, and returns what gives its loss and its metric. */
  draw: (random: Random) => Promise<() => { loss: tf.Scalar; metric: tf.Scalar }>;
}

export const pick = <T>(items: ArrayLike<T>, random: Random): T => items[Math.floor(random() * items.length)];

/** A factor between 1/limit and limit. */
export const spread = (limit: number, random: Random): number => limit ** (2 * random() - 1);

/** Draws from photos that are slow to load and large to hold. Once `most` are held, it swaps one now and then. */
export function pool<Source, Loaded>(
  sources: readonly Source[],
  most: number,
  load: (source: Source) => Promise<Loaded>,
): (random: Random) => Promise<Loaded> {
  const held = new Map<Source, Loaded>();
  return async (random) => {
    const source = pick(sources, random);
    const known = held.get(source);
    if (known) return known;
    if (held.size >= most) {
      if (random() > 0.05) return pick([...held.values()], random);
      held.delete([...held.keys()][0]);
    }
    const loaded = await load(source);
    held.set(source, loaded);
    return loaded;
  };
}
