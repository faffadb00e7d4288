// Takes the result folders of `analyze --shard`, so that the project need not analyse their photos again.
import { existsSync } from 'node:fs';
import { glob, readdir, readFile, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { FoundFile, ListOptions } from '../../formats/folders.ts';
import { isModelOutput, RECEIPTS } from '../../formats/results.ts';
import { ANALYSIS_ENDING, readEntry, SHARD_FILE, type ShardEntry } from '../../formats/shards.ts';
import { widthOf } from '../../networks/features.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { modelsInUse } from '../../project/modelVersions.ts';
import { saveObservation } from '../../project/observations.ts';
import { forgetRefusal, photosWithContent } from '../../project/photos.ts';
import { savePrediction } from '../../project/predictions.ts';
import type { Intake } from './intake.ts';
import { importPhoto } from './photos.ts';
import { contentHash, readPhotoFile } from '../../formats/photo.ts';

type Allowed = ListOptions['allowed'];

const isShard = (folder: string): boolean => existsSync(join(folder, RECEIPTS, SHARD_FILE));
/** A shard writes this last. */
const tableOf = (folder: string): string => join(folder, 'results.csv');

/** The shards' folders that any of the listed files lie in, finished or not. */
export function shardFolders(files: readonly FoundFile[]): string[] {
  const folders = new Set(files.filter(({ path }) => isModelOutput(path)).map(({ path }) => dirname(path)));
  // The loop reaches the parents that it adds.
  for (const folder of folders) folders.add(dirname(folder));
  return [...folders].filter(isShard);
}

/** An unfinished shard that writes no masks holds only hidden files, which no listing shows. */
async function shardsUnder(paths: readonly string[]): Promise<string[]> {
  const found = [];
  for (const cwd of paths.map((path) => resolve(path)))
    for await (const file of glob(`**/${RECEIPTS}/${SHARD_FILE}`, { cwd }))
      found.push(join(cwd, file, '..', '..'));
  return found;
}

function refuseUnfinished(intake: Intake, folders: readonly string[]): void {
  for (const folder of new Set(folders)) {
    const file = { path: tableOf(folder), name: `${basename(dirname(folder))}/${basename(folder)}` };
    if (existsSync(file.path)) forgetRefusal(intake.project.db, file.path);
    else
      intake.refuse(
        file,
        'This shard has not finished, so none of its photos or results were imported. Run it again to the end, then import it.',
      );
  }
}

async function reachable(path: string, allowed: Allowed): Promise<boolean> {
  return existsSync(path) && (allowed?.(await realpath(path)) ?? true);
}

async function stillThere({ path, hash }: ShardEntry, allowed: Allowed): Promise<boolean> {
  return (await reachable(path, allowed)) && contentHash(await readPhotoFile(path)) === hash;
}

async function take(intake: Intake, models: ModelSet, entry: ShardEntry, allowed: Allowed): Promise<void> {
  const { db } = intake.project;
  // Identical files may belong to two patients, so each name gets its own photo if its file is still available.
  const known = photosWithContent(db, entry.hash).some(({ name }) => basename(name) === basename(entry.name));
  if (!known && (await stillThere(entry, allowed)))
    await importPhoto({ ...intake, onPhoto: undefined }, entry);
  const photos = photosWithContent(db, entry.hash);
  if (photos.length === 0)
    throw new Problem(
      'The photo that was analysed is not in the project, nor where it was. Import it with these results.',
    );
  const current = entry.networks === models.networks;
  if (
    current &&
    'features' in entry.observation &&
    entry.observation.features.length !== widthOf(models.heads.grade.inputs)
  )
    throw new Problem('This result is damaged or cut short.');
  for (const { id } of photos) {
    if (current) savePrediction(db, id, models, saveObservation(db, id, entry.networks, entry));
    intake.onPhoto?.(id);
  }
  if (!current)
    throw new Problem("It was analysed by other models than the project's, so its result was left out.");
  intake.summary.results++;
}

/** `given` are the paths of the import, which are searched for unfinished shards. */
export async function importShards(
  intake: Intake,
  folders: readonly string[],
  allowed: Allowed,
  given: readonly string[] = [],
): Promise<void> {
  refuseUnfinished(intake, [...folders, ...(await shardsUnder(given))]);
  const finished = folders.filter((folder) => existsSync(tableOf(folder)));
  if (finished.length === 0) return;
  const models = modelsInUse(intake.project);
  const paths = [];
  for (const receipts of finished.map((folder) => join(folder, RECEIPTS)))
    for (const name of await readdir(receipts))
      if (name.endsWith(ANALYSIS_ENDING)) paths.push(join(receipts, name));
  for (const [done, path] of paths.entries()) {
    intake.onProgress?.(done, paths.length);
    let name = basename(path);
    try {
      if (!(await reachable(path, allowed)))
        throw new Problem('This is a link to a place outside the chosen folder.');
      const entry = readEntry(await readFile(path, 'utf8'));
      name = entry.name;
      intake.signal?.throwIfAborted();
      await take(intake, models, entry, allowed);
    } catch (error) {
      intake.signal?.throwIfAborted();
      intake.refuse({ path, name }, keepProblem(error).message);
    }
  }
}
