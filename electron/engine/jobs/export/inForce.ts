// The work that an export takes from a photo. Whatever it passes over goes on the export's list, with the reason.
import type { GradeOpinion } from '../../../../shared/decisions/grades.ts';
import { describeReason } from '../../../../shared/decisions/wording.ts';
import type { Point } from '../../../../shared/geometry.ts';
import { IDRID_LAYERS, type Layer } from '../../../../shared/layers.ts';
import type { Mask } from '../../../../shared/masks/mask.ts';
import { landmarksOf, standingLandmarks, type Landmark } from '../../project/landmarks.ts';
import { decidedMasks } from '../../project/layers.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import { decidedGrade } from '../../screening/photoLabel.ts';
import type { ExportContext } from './exporter.ts';

export function gradeInForce({ project, leaveOut }: ExportContext, photo: PhotoRecord): GradeOpinion | null {
  const { inForce, passedOver } = decidedGrade(project.db, photo.id);
  for (const { author, reason } of passedOver) leaveOut(photo, 'grade', describeReason(reason), author);
  return inForce;
}

export function landmarkInForce(
  { project, leaveOut }: ExportContext,
  photo: PhotoRecord,
  kind: Landmark['kind'],
): Point | null {
  const marks = standingLandmarks(landmarksOf(project.db, photo.id), kind);
  const point = marks.at(-1)?.point ?? null;
  for (const other of marks.filter((mark) => mark.point.x !== point?.x || mark.point.y !== point.y))
    leaveOut(photo, kind, 'it was placed again later', other.author);
  return point;
}

/** Null if there are none that may be exported. */
export function masksInForce(
  { project, partial, table, leaveOut }: ExportContext,
  photo: PhotoRecord,
): { masks: Partial<Record<Layer, Mask>>; complete: boolean } | null {
  const decided = decidedMasks(project.db, photo);
  const complete = IDRID_LAYERS.every((layer) => decided[layer].state === 'final');
  const masks: Partial<Record<Layer, Mask>> = {};
  const missing: { layer: Layer; reason: string; author?: string }[] = [];
  for (const layer of Object.keys(table)) {
    const { state, mask, agreeing, passedOver } = decided[layer];
    missing.push(
      ...passedOver.map(({ author, reason }) => ({ layer, author, reason: describeReason(reason) })),
    );
    if (mask && (complete || partial)) masks[layer] = mask;
    else {
      const reason = 'approved, but the photo is not fully approved';
      missing.push(...agreeing.map(({ author }) => ({ layer, author, reason })));
    }
    // The absence of a layer that is no part of IDRiD is not worth a line.
    if (state === 'none' && table[layer].required) missing.push({ layer, reason: 'not annotated' });
  }
  for (const group of Map.groupBy(missing, ({ reason, author }) => JSON.stringify([reason, author])).values())
    leaveOut(photo, group.map(({ layer }) => layer).join(' '), group[0].reason, group[0].author);
  return Object.keys(masks).length > 0 ? { masks, complete } : null;
}
