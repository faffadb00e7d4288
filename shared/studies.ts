import type { Interval } from './evaluation.ts';
import type { LeftOut } from './leftOut.ts';
import { share, type Plot } from './plot.ts';
import { describeModels, type Change, type Provenance } from './provenance.ts';
import type { LabelCounts } from './training.ts';

export const IN_USE = 'The model in use';

export const METRICS = ['accuracy', 'kappa', 'sensitivity', 'specificity', 'auc'] as const;
export type Metric = (typeof METRICS)[number];

export const METRIC_NAMES: Record<Metric, string> = {
  accuracy: 'Accuracy',
  kappa: 'Kappa',
  sensitivity: 'Sensitivity',
  specificity: 'Specificity',
  auc: 'AUC',
};

/** One classifier or variant. Accuracy and kappa are on the paper's own classes; the rest are for referral, or the mean over diseases. */
export interface StudyRow {
  name: string;
  note: string | null;
  metrics: Record<Metric, number | null>;
  intervals: Record<Metric, Interval | null>;
  /** The p-value against the first row, on who is referred or flagged. */
  mcNemar: number | null;
  /** Rows are people's classes, and columns the method's. */
  confusion: number[][];
  questions: { name: string; auc: number | null; roc: [number, number][] }[];
}

/** A published method, trained and tested on one project. */
export interface StudyResult {
  method: string;
  title: string;
  madeAt: string;
  settings: { name: string; value: number; paper: number }[];
  labels: LabelCounts;
  /** The last is the project's own model. */
  rows: StudyRow[];
  /** Studies from Redfree 0.1.0 have neither of these. */
  leftOut?: LeftOut[];
  provenance?: Provenance;
}

export function describeSettings({ settings }: StudyResult): string {
  return settings
    .map(
      ({ name, value, paper }) =>
        `${name} = ${value}${value === paper ? '' : ` (the paper's setting: ${paper})`}`,
    )
    .join(', ');
}

/** Relabels the row of the project's own model once that model may no longer be the one in use. */
export function rowName(name: string, { provenance }: StudyResult, outOfDate: readonly Change[]): string {
  if (name !== IN_USE || outOfDate.every((change) => change === 'labels')) return name;
  return `${IN_USE} at the time${provenance?.models ? ` (${describeModels(provenance.models)})` : ''}`;
}

export function rocPlots(rows: readonly StudyRow[]): Plot[] {
  return (rows.at(0)?.questions ?? []).map(({ name }, q) => ({
    title: `ROC: ${name}`,
    x: share('1 − specificity'),
    y: share('Sensitivity'),
    series: rows.map((row) => ({ name: row.name, points: row.questions[q].roc })),
  }));
}
