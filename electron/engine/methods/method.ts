// A published method is preprocessing, features and learners. To add one, write a module like those beside this,
// and give it a row in table.ts.
import type { Lesion } from '../../../shared/findings.ts';
import type { Square } from '../../../shared/geometry.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Picture } from '../formats/photo.ts';
import type { Answers } from '../learning/questions.ts';

export interface Source {
  open: () => Promise<Picture>;
  /** From the project's analysis, for a method that asks for it. */
  seen: { lesions: Lesion[]; square: Square; eye: Eye | null } | null;
}

export interface Sample<Features> {
  features: Features;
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
  test: Features[];
}

/** What one classifier or variant says of each test photo: a chance for each class, or for each disease. */
export interface Outcome {
  name: string;
  chances: number[][];
  /** Each photo's class, where that is not simply its likeliest. */
  called?: number[];
  /** For each disease, the chance above which it counts as called. */
  flagAt?: number[];
  note?: string;
}

export interface Method<Features = unknown, Setting extends string = string> {
  /** The class of each grade from 0 to 4. Null for a method that learns the other diseases. */
  classOf: readonly number[] | null;
  /** Those that change the features are marked, so that the cache is kept apart. */
  settings: Record<Setting, { usual: number; paper: number; least: number; changesFeatures?: true }>;
  needsAnalysis?: true;
  /** The pictures that it makes on the way to its features. */
  stages(photo: Picture): Promise<Record<string, Picture>>;
  features(source: Source, settings: Record<Setting, number>): Promise<Features>;
  /** Its main row comes first. Long work yields null now and then, so that it can be cancelled. */
  learn(
    study: Study<Features>,
    settings: Record<Setting, number>,
  ): AsyncGenerator<Outcome | null> | Generator<Outcome | null>;
}

export function tableOf<Features, Row>(
  samples: readonly Sample<Features>[],
  classes: number,
  row: (features: Features) => Row,
): { rows: Row[]; labels: number[]; classes: number } {
  return {
    rows: samples.map(({ features }) => row(features)),
    labels: samples.map(({ label }) => label),
    classes,
  };
}
