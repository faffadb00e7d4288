import { posix } from 'node:path';
import { IDRID_LAYERS, LAYERS, type Layer } from '../../../../shared/layers.ts';
import type { Mask } from '../../../../shared/masks/mask.ts';
import { maskStems, withoutExtension } from '../../formats/results.ts';
import { truthOf } from '../../project/layers.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import type { JobContext } from '../job.ts';

export interface ExportContext extends JobContext {
  /** Where to write. */
  folder: string;
  partial: boolean;
  photos: PhotoRecord[];
  leaveOut: (photo: PhotoRecord, what: string, reason: string) => void;
}

/** One format. `add` returns the files that now hold the photo, relative to the folder. */
export type Exporter = (context: ExportContext) => {
  add: (photo: PhotoRecord) => Promise<string[]> | string[];
  finish?: () => Promise<void> | void;
};

/** The masks that may be exported, or null if there are none. All that is missing is put on the list. */
export function approvedMasks(
  { project, partial, leaveOut }: ExportContext,
  photo: PhotoRecord,
): { masks: Partial<Record<Layer, Mask>>; complete: boolean } | null {
  const truth = truthOf(project.db, photo);
  const complete = IDRID_LAYERS.every((layer) => truth[layer].found);
  const masks: Partial<Record<Layer, Mask>> = {};
  const missing: { layer: Layer; why: string }[] = [];
  for (const layer of LAYERS) {
    const found = truth[layer];
    if (!found.found) missing.push({ layer, why: found.why });
    else if (complete || partial) masks[layer] = found.mask;
    else missing.push({ layer, why: 'approved, but the photo is not fully approved' });
  }
  // Vessels are no part of IDRiD, so their absence is worth a line only if someone began them.
  const listed = missing.filter(({ layer, why }) => layer !== 'VS' || why !== 'not annotated');
  for (const [why, group] of Map.groupBy(listed, ({ why }) => why))
    leaveOut(photo, group.map(({ layer }) => layer).join(' '), why);
  return Object.keys(masks).length > 0 ? { masks, complete } : null;
}

/** Names come from people and from work packages, and none may lead out of the folder or hide the file. */
export function safeName(name: string): string {
  return name.replace(/^\.|[\p{Cc}<>:"/\\|?*]/gu, '_');
}

/** File names without extensions, distinct within each group. Namesakes take their folders into their names. */
export function exportStems(
  photos: readonly PhotoRecord[],
  groupOf: (photo: PhotoRecord) => unknown = () => null,
): (photo: PhotoRecord) => string {
  const stems = new Map<number, string>();
  const short = ({ name }: PhotoRecord): string =>
    withoutExtension(posix.basename(name)).normalize().toLowerCase();
  for (const group of Map.groupBy(photos, groupOf).values()) {
    const namesakes = Map.groupBy(group, short);
    const names = group.map((photo) => {
      const name = namesakes.get(short(photo))?.length === 1 ? posix.basename(photo.name) : photo.name;
      return safeName(name);
    });
    maskStems(names).forEach((stem, i) => stems.set(group[i].id, stem));
  }
  return ({ id }) => stems.get(id) ?? String(id);
}
