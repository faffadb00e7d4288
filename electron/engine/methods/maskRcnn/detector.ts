// Mask R-CNN: anchors are proposed as regions, and each region is then classed, boxed and outlined.
// The twin of models/recipe/regions.py.
import * as tf from '@tensorflow/tfjs';
import { bisectRight, maxIndex, range } from 'd3-array';
import { softmax } from '../../learning/classifiers/classifier.ts';
import { sigmoid } from '../../networks/heads.ts';
import { disposeOf, predict } from '../../networks/network.ts';
import { normalise, type Planes } from '../../networks/normalise.ts';
import { valuesOf } from '../../networks/values.ts';
import type { Files } from '../method.ts';
import { bundledFiles, bundledRevision, modelIn } from '../networkFiles.ts';
import { aligned, areaOf, shifted, suppressed, type Edges, type FeatureMap } from './boxes.ts';

export const INPUT = { size: 1024, normalise: 'local-contrast' } as const;
export const KINDS = ['MA', 'EX'] as const;
export const MASK_BINS = 28;

const PARTS = ['pyramid', 'boxes', 'masks'] as const;
const STRIDES = [2, 4, 8, 16];
const ANCHOR_SIDES = [5, 12, 28, 64];
const ANCHOR_RATIOS = [0.5, 1, 2];
/** A logit and four offsets. */
const ANSWERS_AN_ANCHOR = 5;
/** A box whose side reaches one of these is read from the next coarser stride. */
const LEVEL_LIMITS = [24, 48, 96];
const BOX_BINS = 7;
const BOX_OFFSET_GAIN = 5;
const PROPOSALS = { leastConfidence: 0.05, candidates: 4000, overlap: 0.7, most: 1000 };
/** The paper's, but for the overlap. */
const INSTANCES = { leastConfidence: 0.35, overlap: 0.3, most: 256 };
const REGIONS_AT_A_TIME = 64;

interface Classified {
  box: Edges;
  kind: (typeof KINDS)[number];
  confidence: number;
}

export interface Instance extends Classified {
  /** `MASK_BINS` squared chances, over the box. */
  mask: Float32Array;
}

export interface Pyramid {
  finest: FeatureMap;
  features: FeatureMap[];
  answers: FeatureMap[];
}

export const bundledDetector = (): Files =>
  Object.fromEntries(PARTS.flatMap((part) => Object.entries(bundledFiles(part, `mask-rcnn/${part}`))));

export const detectorRevision = (): string =>
  PARTS.map((part) => bundledRevision(`mask-rcnn/${part}`)).join('-');

function propose({ answers }: Pyramid): Edges[] {
  const leastLogit = Math.log(PROPOSALS.leastConfidence / (1 - PROPOSALS.leastConfidence));
  const candidates: { box: Edges; confidence: number }[] = [];
  for (const [level, { values, size }] of answers.entries()) {
    for (let at = 0; at < values.length; at += ANSWERS_AN_ANCHOR) {
      if (values[at] < leastLogit) continue;
      const anchor = at / ANSWERS_AN_ANCHOR;
      const cell = Math.floor(anchor / ANCHOR_RATIOS.length);
      const root = Math.sqrt(ANCHOR_RATIOS[anchor % ANCHOR_RATIOS.length]);
      const [x, y] = [cell % size, Math.floor(cell / size)].map((n) => (n + 0.5) * STRIDES[level]);
      const [across, down] = [1 / root, root].map((factor) => (factor * ANCHOR_SIDES[level]) / 2);
      const offsets = values.subarray(at + 1, at + ANSWERS_AN_ANCHOR);
      candidates.push({
        box: shifted([x - across, y - down, x + across, y + down], offsets, INPUT.size),
        confidence: sigmoid(values[at]),
      });
    }
  }
  const surest = candidates.sort((a, b) => b.confidence - a.confidence).slice(0, PROPOSALS.candidates);
  return suppressed(surest, PROPOSALS.overlap, PROPOSALS.most).map(({ box }) => box);
}

/** A head's output for each region. */
function through(head: tf.LayersModel, regions: Float32Array[], bins: number): Float32Array[] {
  return range(0, regions.length, REGIONS_AT_A_TIME).flatMap((start) => {
    const some = regions.slice(start, start + REGIONS_AT_A_TIME);
    const all = valuesOf(
      () => head.apply(tf.stack(some).reshape([some.length, bins, bins, -1])) as tf.Tensor,
    );
    const length = all.length / some.length;
    return some.map((_, i) => all.subarray(i * length, (i + 1) * length));
  });
}

export class Detector implements Disposable {
  readonly #models: Record<(typeof PARTS)[number], tf.LayersModel>;

  private constructor([pyramid, boxes, masks]: tf.LayersModel[]) {
    this.#models = { pyramid, boxes, masks };
  }

  static async load(files: Files): Promise<Detector> {
    return new Detector(await Promise.all(PARTS.map((part) => modelIn(files, part))));
  }

  async pyramidOf(crop: Planes): Promise<Pyramid> {
    const input = normalise(crop, INPUT);
    const outputs = await predict(this.#models.pyramid, input).finally(() => input.dispose());
    const [finest, ...others] = outputs.map((output) => {
      const [, size, , channels] = output.shape;
      return { size, channels, values: valuesOf(() => output) };
    });
    return { finest, features: others.slice(0, STRIDES.length), answers: others.slice(STRIDES.length) };
  }

  /** The second stage: for each region, the chance of each of `KINDS`, and a better box. */
  classify({ features }: Pyramid, boxes: Edges[]): { chances: number[]; box: Edges }[] {
    const regions = boxes.map((box) => {
      const level = bisectRight(LEVEL_LIMITS, Math.sqrt(areaOf(box)));
      return aligned(features[level], STRIDES[level], box, BOX_BINS);
    });
    return through(this.#models.boxes, regions, BOX_BINS).map((answers, i) => {
      const offsets = answers.slice(-4).map((offset) => offset / BOX_OFFSET_GAIN);
      return {
        chances: softmax([...answers.slice(0, -4)]).slice(1),
        box: shifted(boxes[i], offsets, INPUT.size),
      };
    });
  }

  /** The surest first. */
  instancesIn(pyramid: Pyramid, leastConfidence = INSTANCES.leastConfidence): Instance[] {
    const classified = this.classify(pyramid, propose(pyramid))
      .map(({ chances, box }): Classified => ({
        box,
        kind: KINDS[maxIndex(chances)],
        confidence: Math.max(...chances),
      }))
      .filter(({ confidence }) => confidence >= leastConfidence);
    const kept = suppressed(classified, INSTANCES.overlap, INSTANCES.most);
    const regions = kept.map(({ box }) => aligned(pyramid.finest, 1, box, MASK_BINS));
    return through(this.#models.masks, regions, MASK_BINS).map((logits, i) => ({
      ...kept[i],
      mask: logits.filter((_, at) => KINDS[at % KINDS.length] === kept[i].kind).map(sigmoid),
    }));
  }

  [Symbol.dispose](): void {
    Object.values(this.#models).forEach(disposeOf);
  }
}
