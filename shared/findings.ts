import {
  NO_RETINA_CAUSES,
  UNGRADABLE_CAUSES,
  type Attention,
  type NoRetinaCause,
  type UngradableCause,
} from './causes.ts';
import type { Point } from './geometry.ts';
import type { EdemaRisk, Grade } from './grading.ts';
import type { LesionClass } from './layers.ts';
import type { Shape } from './masks/mask.ts';
import type { Eye } from './screening/eye.ts';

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
  /** The chance of each flag that the model has. */
  diseases: Partial<Record<string, number>>;
  /** The flags that reach their thresholds. */
  suspected: string[];
  /** The suspected flags that cause a referral. The others only prompt a grader. */
  serious?: string[];
  maculaUnseen?: boolean;
  /** The camera profile whose dust was taken out before analysis. */
  dust?: { profile: string; spots: number };
}

export interface Grading {
  grade: Grade;
  edemaRisk: EdemaRisk;
  probabilities: number[];
  /** The chance of referable disease from which the model refers. */
  threshold: number;
  /** How the grade, the edema risk and the masks contradict each other. */
  attention: Attention[];
}

/** The models' result for one file. The union ensures that only a gradable photo has a grade. */
export type Findings =
  | ({ status: 'graded' } & Grading & RetinaFindings)
  /** `withPartner` is set if only the macula is missing. That grading applies if another field of the eye shows the macula. */
  | ({ status: 'ungradable'; reason: UngradableCause; withPartner?: Grading } & RetinaFindings)
  | { status: 'not_retina'; reason: NoRetinaCause }
  /** `reason` is the decoder's own message. A project never stores one. */
  | { status: 'unreadable'; reason: string };

/** Why there is no grade, as a sentence. */
export function whyNoGrade(findings: Findings): string | null {
  if (findings.status === 'graded') return null;
  if (findings.status === 'unreadable') return findings.reason;
  return { ...UNGRADABLE_CAUSES, ...NO_RETINA_CAUSES }[findings.reason];
}

export function showsRetina(findings: Findings): findings is Extract<Findings, RetinaFindings> {
  return findings.status === 'graded' || findings.status === 'ungradable';
}

export function attentionIn(findings: Findings | null | undefined): Attention[] {
  return findings?.status === 'graded' ? findings.attention : [];
}

export function suspectedIn(findings: Findings | null | undefined): string[] {
  return findings && showsRetina(findings) ? findings.suspected : [];
}

export function seriousIn(findings: Findings | null | undefined): string[] {
  return findings && showsRetina(findings) ? (findings.serious ?? []) : [];
}
