// A project keeps each task's model once, in a folder named by its content, whichever versions share it.
import type { Database } from 'better-sqlite3';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { byKey } from '../../../shared/layers.ts';
import {
  entriesByTask,
  mapByTask,
  OPTIONAL_TASKS,
  TASKS,
  type ByTask,
  type Task,
} from '../../../shared/models.ts';
import { readReferenceSet } from '../learning/referenceSet.ts';
import { unusable } from '../networks/cards.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { checkFiles, copyPart, format1Name, hasReferenceSet, partName } from '../networks/parts.ts';
import { keepProblem, Problem } from '../problem.ts';
import type { RefusedFile } from './photos.ts';
import type { Project } from './project.ts';

const PART_NAME = /^[a-z]+-[\da-f]{12}$/;
const partsSchema = z
  .object(byKey(TASKS, () => z.string().regex(PART_NAME)))
  .partial(byKey(OPTIONAL_TASKS, () => true as const));

export interface KeptPart {
  task: Task;
  name: string;
  /** The versions that use it. */
  versions: number[];
}

export const partFolder = (project: string, name: string): string => join(project, 'models', name);

/** For each version, oldest first, the name of each task's part. */
export function partsByVersion(db: Database): Map<number, ByTask<string>> {
  const rows = db
    .prepare<[], { id: number; parts: string }>('SELECT id, parts FROM model_version ORDER BY id')
    .all();
  return new Map(rows.map(({ id, parts }) => [id, partsSchema.parse(JSON.parse(parts))]));
}

export function keptParts(db: Database): KeptPart[] {
  const versions = [...partsByVersion(db)];
  return TASKS.flatMap((task) =>
    [...Map.groupBy(versions, ([, parts]) => parts[task])].flatMap(([name, users]) =>
      name ? [{ task, name, versions: users.map(([id]) => id) }] : [],
    ),
  );
}

/** Throws unless every file of a task's model is whole, in a project or anywhere else. */
export function verifyPart(folder: string, task: Task): void {
  checkFiles(folder, task);
  const name = basename(folder);
  if (name === partName(folder, task)) return;
  if (hasReferenceSet(folder)) readReferenceSet(folder, 'judging');
  if (PART_NAME.test(name) && name !== format1Name(folder, task))
    throw unusable(folder, 'one of its files has been altered or removed');
}

export function verifyModels({ folders }: Pick<ModelSet, 'folders'>): void {
  mapByTask(folders, verifyPart);
}

function faultIn(folder: string, task: Task): Problem | null {
  try {
    verifyPart(folder, task);
    return null;
  } catch (error) {
    return keepProblem(error);
  }
}

/** What is wrong with a part and how to mend it, or null if it is whole. */
export function damageTo(project: string, { task, name, versions }: KeptPart): RefusedFile | null {
  const fault = faultIn(partFolder(project, name), task);
  return (
    fault && {
      name: `Model version${versions.length > 1 ? 's' : ''} ${versions.join(', ')}`,
      reason: `${fault.message} To mend it, open a backup, export this version under Models → Retraining, and import that here.`,
    }
  );
}

/** Copies a part into the project, unless an intact copy is already there. Returns its name. */
export function keepPart(project: string, from: string, task: Task): string {
  const name = partName(from, task);
  const kept = partFolder(project, name);
  if (!existsSync(kept) || faultIn(kept, task)) copyPart(from, kept);
  return name;
}

/** Replaces damaged parts with these intact copies. Returns the id of a repaired version made of exactly these models, if any. */
export function mendParts({ db, folder }: Project, { folders }: ModelSet): number | undefined {
  const sources = new Map(
    entriesByTask(folders).flatMap(([task, from]) =>
      [partName, format1Name].map((nameOf) => [nameOf(from, task), from] as const),
    ),
  );
  const damaged = keptParts(db).filter((part) => sources.has(part.name) && damageTo(folder, part));
  for (const [name, from] of sources)
    if (damaged.some((part) => part.name === name)) copyPart(from, partFolder(folder, name));
  const mended = new Set(damaged.flatMap(({ versions }) => versions));
  return [...partsByVersion(db)].find(
    ([id, parts]) => mended.has(id) && Object.values(parts).every((name) => sources.has(name)),
  )?.[0];
}
