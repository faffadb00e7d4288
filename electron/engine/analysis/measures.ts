import { sum } from 'd3-array';
import type { Lesion } from '../../../shared/findings.ts';
import type { Square } from '../../../shared/geometry.ts';
import { byKey, LESIONS, type LesionClass } from '../../../shared/layers.ts';
import { distanceTo, quadrantOf, QUADRANTS, type Landmarks } from '../../../shared/screening/fields.ts';

const SURE = 0.9;
/** Stored heads read these, so a new class of lesion adds no measure. */
const MEASURED = ['MA', 'HE', 'EX', 'SE'] as const;
/** Stands in where no disc is found, as a share of the field's width. */
const USUAL_DISC = 0.15;

export function countLesions(lesions: readonly Lesion[], confidence = 0): Record<LesionClass, number> {
  return byKey(
    LESIONS,
    (kind) => lesions.filter((l) => l.kind === kind && l.confidence >= confidence).length,
  );
}

export const countSure = (lesions: readonly Lesion[]): Record<LesionClass, number> =>
  countLesions(lesions, SURE);

/** The lesions as the heads read them. Each measure grows with disease, and is 0 for a clean retina. */
export function measureLesions(
  lesions: readonly Lesion[],
  { disc, fovea }: Landmarks,
  field: Square,
): number[] {
  const of = (kind: LesionClass): Lesion[] => lesions.filter((lesion) => lesion.kind === kind);
  // In units of about one microaneurysm, whatever the camera's resolution.
  const amount = (some: Lesion[]): number =>
    sum(some, ({ area, confidence }) => area * confidence) / (field.side / 200) ** 2;
  const diameter = disc?.diameter ?? USUAL_DISC * field.side;
  const nearFovea = (discs: number): Lesion[] =>
    of('EX').filter(({ box }) => fovea && distanceTo(box, fovea) <= discs * diameter);
  const centre = fovea ?? { x: field.left + field.side / 2, y: field.top + field.side / 2 };
  const inQuadrants = QUADRANTS.map(
    (name) => of('HE').filter((lesion) => quadrantOf(lesion.centre, centre, 'right') === name).length,
  );
  const all = countLesions(lesions);
  const sure = countSure(lesions);
  return [
    ...MEASURED.flatMap((kind) => [all[kind], sure[kind], amount(of(kind))]),
    amount(nearFovea(1)),
    amount(nearFovea(1.5)),
    Math.min(...inQuadrants),
  ].map(Math.log1p);
}
