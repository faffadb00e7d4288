import type { Database } from 'better-sqlite3';
import { posix } from 'node:path';
import type { ExportChoices } from '../../../../shared/exports.ts';
import type { LayerTable } from '../../../../shared/layers.ts';
import { maskStems, withoutExtension } from '../../formats/results.ts';
import { Problem } from '../../problem.ts';
import { photosAssignedTo } from '../../project/assignments.ts';
import { allPhotos, type PhotoRecord } from '../../project/photos.ts';
import type { JobContext } from '../job.ts';

export interface ExportContext extends JobContext {
  /** Where to write. */
  folder: string;
  /** Who is recorded as having sent any letters. */
  actor?: string;
  annotator?: string;
  table: LayerTable;
  partial: boolean;
  keepMetadata: boolean;
  photos: PhotoRecord[];
  /** Writes a photo at a path in the folder, and returns that path with its extension. Null if it is left out. */
  writePhoto: (photo: PhotoRecord, stem: string) => Promise<string | null>;
  /** `author` is whose work it is, if it is somebody's. */
  leaveOut: (photo: PhotoRecord, what: string, reason: string, author?: string) => void;
}

/** One format. `add` returns the files that now hold the photo, relative to the folder. */
export type Exporter = (context: ExportContext) => {
  add: (photo: PhotoRecord) => Promise<string[]> | string[];
  finish?: () => Promise<void> | void;
  /** Called once the files are in their place. */
  delivered?: () => void;
};

export function chosenPhotos(db: Database, { photoIds, annotator }: ExportChoices): PhotoRecord[] {
  const chosen = photoIds && new Set(photoIds);
  const assigned = annotator === undefined ? undefined : new Set(photosAssignedTo(db, annotator));
  if (assigned?.size === 0) throw new Problem('No photo is assigned to that person.');
  return allPhotos(db).filter(({ id }) => (chosen?.has(id) ?? true) && (assigned?.has(id) ?? true));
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
