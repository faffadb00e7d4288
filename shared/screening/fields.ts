// What the models' findings say about a field, and where its lesions lie.
import { attentionIn, showsRetina, type Findings, type Lesion } from '../findings.ts';
import { clamp, distance, type Box, type Point } from '../geometry.ts';
import { referralReason, type Grade } from '../grading.ts';
import type { Eye } from './eye.ts';

export interface Landmarks {
  disc: (Point & { diameter: number }) | null;
  fovea: Point | null;
}

export function landmarksIn(findings: Findings | null): Landmarks {
  return findings && showsRetina(findings)
    ? { disc: findings.disc, fovea: findings.fovea }
    : { disc: null, fovea: null };
}

/** The worst of several fields. A healthy field does not make up for one that shows disease. */
export function modelOpinion(fields: readonly (Findings | null)[]): {
  grade: Grade | null;
  referable: boolean;
  /** A field contradicts itself. */
  attention: boolean;
  complete: boolean;
} {
  const known = fields.filter((findings) => findings !== null);
  const grades = known.flatMap((findings) => (findings.status === 'graded' ? [findings.grade] : []));
  return {
    grade: grades.length > 0 ? (Math.max(...grades) as Grade) : null,
    referable: known.some(referralReason),
    attention: known.some((findings) => attentionIn(findings).length > 0),
    complete: known.length === fields.length,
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
