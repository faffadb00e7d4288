import type { Point } from './geometry.ts';
import type { EdemaRisk, Grade } from './grading.ts';
import type { LesionClass } from './layers.ts';
import type { Shape } from './masks/mask.ts';
import type { Disease, Eye } from './screening/eye.ts';

export interface Lesion extends Shape {
  kind: LesionClass;
  confidence: number;
}

export interface RetinaFindings {
  referableProbability: number;
  counts: Record<LesionClass, number>;
  disc: (Point & { diameter: number }) | null;
  fovea: Point | null;
  /** Null where the model is unsure. */
  eye: Eye | null;
  /** The chance that a strict judge would call the photo good. It ranks photos, and does not decide `ungradable`. */
  quality: number;
  diseases: Record<Disease, number>;
  /** Those that reach their thresholds. They prompt a grader, and refer nobody. */
  suspected: Disease[];
}

export interface Grading {
  grade: Grade;
  edemaRisk: EdemaRisk;
  probabilities: number[];
  /** The chance of referable disease from which the model refers. */
  threshold: number;
  /** How the grade, the edema risk and the masks contradict each other, in words. */
  attention: string[];
}

/** What the models said of one file. The type itself keeps a grade away from what cannot be graded. */
export type Findings =
  | ({ status: 'graded' } & Grading & RetinaFindings)
  | ({ status: 'ungradable'; reason: string } & RetinaFindings)
  | { status: 'not_retina' | 'unreadable'; reason: string };

export function showsRetina(findings: Findings): findings is Findings & RetinaFindings {
  return findings.status === 'graded' || findings.status === 'ungradable';
}

export function attentionIn(findings: Findings | null | undefined): string[] {
  return findings?.status === 'graded' ? findings.attention : [];
}

export function suspectedIn(findings: Findings | null | undefined): Disease[] {
  return findings && showsRetina(findings) ? findings.suspected : [];
}
