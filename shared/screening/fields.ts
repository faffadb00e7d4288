// What the models' findings say about a field, and where its lesions lie.
import { attentionIn, seriousIn, showsRetina, type Findings, type Lesion } from '../findings.ts';
import { clamp, distance, type Box, type Point, type Size } from '../geometry.ts';
import { referralReason, risk, type Grade } from '../grading.ts';
import { EYES, type Eye } from './eye.ts';
import { amongPartners } from './macula.ts';

export interface Landmarks {
  disc: (Point & { diameter: number }) | null;
  fovea: Point | null;
}

export function landmarksIn(findings: Findings | null): Landmarks {
  return findings && showsRetina(findings)
    ? { disc: findings.disc, fovea: findings.fovea }
    : { disc: null, fovea: null };
}

/** The fovea lies about this many disc diameters from the disc's centre. */
const DISC_TO_FOVEA = 2.5;

/** The model's landmarks, with a person's marks in their place. A disc that the model missed is sized by its distance from the fovea. */
export function withMarked(found: Landmarks, marked: Record<keyof Landmarks, Point | null>): Landmarks {
  const fovea = marked.fovea ?? found.fovea;
  if (!marked.disc) return { disc: found.disc, fovea };
  const diameter = found.disc?.diameter ?? (fovea && distance(marked.disc, fovea) / DISC_TO_FOVEA);
  return { disc: diameter ? { ...marked.disc, diameter } : null, fovea };
}

/** What a field is centred on. Null if neither landmark lies in the middle half of the photo. */
export function centreOf({ disc, fovea, width, height }: Landmarks & Size): 'macula' | 'disc' | null {
  const away = (point: Point | null): number =>
    point ? distance(point, { x: width / 2, y: height / 2 }) : Infinity;
  if (Math.min(away(disc), away(fovea)) > Math.min(width, height) / 4) return null;
  return away(disc) < away(fovea) ? 'disc' : 'macula';
}

/**
 * One eye's findings: those of its worst field, except that the mean of its fields' chances decides referral. A clean field
 * can thus cancel a borderline one but, since the threshold is low, never one with clear disease.
 */
export function eyeFindings(alone: readonly Findings[], eye: Eye | null = null): Findings {
  const fields = alone.map((findings) => amongPartners(findings, alone, eye));
  // The flags are put back below, so that they do not choose the field that gives the grade.
  const riskOf = (findings: Findings): number =>
    risk(showsRetina(findings) ? { ...findings, serious: [] } : findings);
  const chosen = fields.reduce((a, b) => (riskOf(b) > riskOf(a) ? b : a));
  if (!showsRetina(chosen)) return chosen;
  const worst = { ...chosen, serious: [...new Set(fields.flatMap(seriousIn))] };
  const graded = fields.filter((findings) => findings.status === 'graded');
  if (worst.status !== 'graded' || fields.some(({ status }) => status === 'ungradable')) return worst;
  const referableProbability =
    graded.reduce((sum, each) => sum + each.referableProbability, 0) / graded.length;
  const doubtOnly =
    worst.grade === 2 && worst.referableProbability < 0.5 && referableProbability < worst.threshold;
  return { ...worst, referableProbability, grade: doubtOnly ? 1 : worst.grade };
}

/** The model's result for a visit, taken from the worse eye. */
export function modelOpinion(
  fields: readonly { eye: Eye | null; prediction: { findings: Findings } | null }[],
): {
  grade: Grade | null;
  referable: boolean;
  /** The flags that cause a referral, whatever the grade. */
  serious: string[];
  /** True if some field's findings contradict each other. */
  attention: boolean;
  complete: boolean;
} {
  const findingsOf = (eye: Eye | null): Findings[] =>
    fields.flatMap((field) => (field.eye === eye && field.prediction ? [field.prediction.findings] : []));
  const eyes = EYES.filter((eye) => findingsOf(eye).length > 0);
  const known = [...eyes.map((eye) => eyeFindings(findingsOf(eye), eye)), ...findingsOf(null)];
  const grades = known.flatMap((findings) => (findings.status === 'graded' ? [findings.grade] : []));
  return {
    grade: grades.length > 0 ? (Math.max(...grades) as Grade) : null,
    referable: known.some(referralReason),
    serious: [...new Set(known.flatMap(seriousIn))],
    attention: fields.some(({ prediction }) => attentionIn(prediction?.findings).length > 0),
    complete: fields.every(({ prediction }) => prediction),
  };
}

export const QUADRANTS = ['Upper temporal', 'Upper nasal', 'Lower temporal', 'Lower nasal'] as const;

/** Quadrants meet at the disc. */
export function quadrantOf(point: Point, disc: Point, eye: Eye): (typeof QUADRANTS)[number] {
  const nasal = point.x > disc.x === (eye === 'right');
  return QUADRANTS[(point.y < disc.y ? 0 : 2) + Number(nasal)];
}

/** To the edge of a lesion's box, which can only understate the distance. */
export function distanceTo(box: Box, point: Point): number {
  return distance(point, {
    x: clamp(point.x, box.x, box.x + box.width),
    y: clamp(point.y, box.y, box.y + box.height),
  });
}

export function nearestExudate(
  lesions: readonly Lesion[],
  { disc, fovea }: Landmarks,
): { lesion: Lesion; discDiameters: number } | null {
  if (!disc || !fovea) return null;
  const away = ({ box }: Lesion): number => distanceTo(box, fovea);
  const lesion = lesions
    .filter(({ kind }) => kind === 'EX')
    .sort((a, b) => away(a) - away(b))
    .at(0);
  return lesion ? { lesion, discDiameters: away(lesion) / disc.diameter } : null;
}
