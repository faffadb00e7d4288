import type { Task } from './models.ts';

/** Scores are never pooled across these groups, because the last two overstate a model's accuracy. */
export const GROUPS = ['independent', 'assisted', 'trained_on'] as const;
export type Group = (typeof GROUPS)[number];

export const GROUP_NAMES: Record<Group, string> = {
  independent: 'Independent labels, on photos new to the model',
  assisted: "Labels made with the model's answer in view (flattering)",
  trained_on: 'Photos that the model was trained or tuned on (flattering)',
};

/** A figure that rests on fewer photos than this is marked as uncertain. */
export const FEW_PHOTOS = 30;

export function figure(value: number | null | undefined, digits = 3): string {
  // A tiny loss would otherwise read "-0.000".
  return value?.toFixed(digits).replace(/^-(?=[0.]+$)/, '') ?? '–';
}

export type Interval = [low: number, high: number];

export interface Estimate {
  value: number;
  /** The 95% bootstrap interval, resampling by patient. Null if there are too few patients. */
  interval: Interval | null;
}

export interface Figure extends Estimate {
  /** The model that this figure measures. */
  task: Task;
  name: string;
  photos: number;
}

export function withInterval({ value, interval }: Estimate): string {
  const digits = Math.abs(value) >= 5 ? 1 : 3;
  const ends = interval?.map((end) => figure(end, digits)).join(' to ');
  return figure(value, digits) + (ends ? ` (${ends})` : '');
}
