import type { Point } from './geometry.ts';
import type { Grade } from './grading.ts';
import type { LesionClass } from './layers.ts';
import type { Shape } from './masks/mask.ts';

export interface Lesion extends Shape {
  kind: LesionClass;
  confidence: number;
}

export interface RetinaFindings {
  referableProbability: number;
  counts: Record<LesionClass, number>;
  disc: (Point & { diameter: number }) | null;
  fovea: Point | null;
}

/** What the models said of one file. The type itself keeps a grade away from what cannot be graded. */
export type Findings =
  | ({ status: 'graded'; grade: Grade; probabilities: number[] } & RetinaFindings)
  | ({ status: 'ungradable'; reason: string } & RetinaFindings)
  | { status: 'not_retina' | 'unreadable'; reason: string };

export function showsRetina(findings: Findings): findings is Findings & RetinaFindings {
  return findings.status === 'graded' || findings.status === 'ungradable';
}
