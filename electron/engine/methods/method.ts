// A published method is preprocessing, features and learners. To add one, write a module like those beside this,
// and give it a row in table.ts and in shared/methods.ts.
import type { z } from 'zod';
import type { Point } from '../../../shared/geometry.ts';
import type { LesionClass } from '../../../shared/layers.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Picture } from '../formats/photo.ts';
import type { Answers } from '../learning/questions.ts';

/** The side of the retina's square in which a `Spot` is measured. */
export const SPOT_GRID = 1024;

/** A lesion, with the centre of its box. */
export interface Spot extends Point {
  kind: LesionClass;
  area: number;
  confidence: number;
}

export interface Described<Features> {
  features: Features;
  eye: Eye | null;
  /** What the project's own model marks. Empty unless the method `needsAnalysis`. */
  marked: Spot[];
}

export interface Sample<Features> extends Described<Features> {
  /** One of the method's classes; 0 for a method that learns the diseases. */
  label: number;
  diseases: Answers;
  /** Analysis has called it ungradable. */
  poor: boolean;
}

export interface Study<Features> {
  training: Sample<Features>[];
  validation: Sample<Features>[];
  /** Without their labels, so that no learner can choose on them. */
  test: Described<Features>[];
}

export type Files = Record<string, Uint8Array>;

/** All that is needed to grade a new photo. It holds its own networks, so that it outlives the bundled ones. */
export interface Trained<Fitted = unknown> {
  /** Must survive JSON. */
  fitted: Fitted;
  files: Files;
}

/** What one classifier or variant says of each test photo: a chance for each class, or for each disease. */
export interface Outcome<Fitted = unknown> {
  name: string;
  chances: number[][];
  /** Each photo's class, where that is not simply its likeliest. */
  called?: number[];
  /** For each disease, the chance above which it counts as called. */
  flagAt?: number[];
  note?: string;
  /** Set only on the main row's outcome. */
  trained?: Trained<Fitted>;
}

export interface Classifier extends Disposable {
  chances: (photo: Picture, eye: Eye | null) => Promise<number[]>;
}

export interface Method<Features = unknown, Setting extends string = string, Fitted = unknown> {
  /** Those that change the features are marked, so that the cache is kept apart. */
  settings: Record<Setting, { usual: number; paper: number; least: number; changesFeatures?: true }>;
  needsAnalysis?: true;
  /** Changes whenever a photo's features would, so that cached ones are not reused. */
  revision: string;
  fitted: z.ZodType<Fitted>;
  /** The pictures that it makes on the way to its features. */
  stages(photo: Picture): Promise<Record<string, Picture>>;
  features(photo: Picture, settings: Record<Setting, number>): Promise<Features>;
  /** Its main row comes first. Long work yields null now and then, so that it can be cancelled. */
  learn(
    study: Study<Features>,
    settings: Record<Setting, number>,
  ): AsyncGenerator<Outcome<Fitted> | null> | Generator<Outcome<Fitted> | null>;
  classifier(trained: Trained<Fitted>, settings: Record<Setting, number>): Promise<Classifier>;
}

export function tableOf<Features, Row>(
  samples: readonly Sample<Features>[],
  classes: number,
  row: (photo: Described<Features>) => Row,
): { rows: Row[]; labels: number[]; classes: number } {
  return { rows: samples.map(row), labels: samples.map(({ label }) => label), classes };
}
