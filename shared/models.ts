import type { Layer } from './layers.ts';

export const NETWORKS = ['field', 'disc', 'vessels', 'lesions', 'grader'] as const;
/** Small models that read the grader's features. */
export const HEADS = ['grade', 'diseases'] as const;
export const TASKS = [...NETWORKS, ...HEADS] as const;

export type NetworkTask = (typeof NETWORKS)[number];
export type HeadTask = (typeof HEADS)[number];
export type Task = (typeof TASKS)[number];

export const TASK_NAMES: Record<Task, string> = {
  field: 'Field, quality, eye and fovea',
  disc: 'Optic disc',
  vessels: 'Vessels',
  lesions: 'Lesions',
  grader: 'Features for grading',
  grade: 'Grade and edema risk',
  diseases: 'Other diseases',
};

export function networkOf(layer: Layer): 'vessels' | 'disc' | 'lesions' {
  return layer === 'VS' ? 'vessels' : layer === 'OD' ? 'disc' : 'lesions';
}
