import { resolve } from 'node:path';
import { PhotoIndex } from '../../formats/datasets/photoIndex.ts';
import { isPassedOver, isTable, maskNameOf } from '../../formats/datasets/roles.ts';
import { isWithin, listFiles, type FoundFile, type ListOptions } from '../../formats/folders.ts';
import { allPhotos, forgetRefusal, refuseFile } from '../../project/photos.ts';
import { PACKAGE_EXTENSION } from '../../project/workPackage.ts';
import type { JobContext } from '../job.ts';
import type { ImportSummary, Intake } from './intake.ts';
import { importLabels } from './labels.ts';
import { implyEmptyMasks, maskImporter } from './masks.ts';
import { importPackage } from './packages.ts';
import { importPhoto } from './photos.ts';
import { importShards, shardFolders } from './shards.ts';
import { isModelOutput } from '../../formats/results.ts';
import { updateListings } from '../../screening/listings.ts';

function begin(context: JobContext, files: readonly FoundFile[]): Intake {
  const { db } = context.project;
  const summary: ImportSummary = {
    added: 0,
    known: 0,
    layers: 0,
    labels: 0,
    results: 0,
    forked: 0,
    refused: [],
  };
  const index = new PhotoIndex();
  // Only masks and tables look a photo up, and a camera's files come one import at a time.
  if (files.some(({ path }) => isTable(path) || maskNameOf(path)))
    for (const photo of allPhotos(db)) index.add({ ...photo, path: photo.name, fresh: false });
  const refuse: Intake['refuse'] = (file, reason, line) => {
    const name = line === undefined ? file.name : `${file.name}, line ${line}`;
    refuseFile(db, { ...file, name }, reason);
    summary.refused.push({ name, reason });
  };
  return { ...context, index, summary, refuse, claimed: new Set() };
}

/** Photos come before their masks. `eye_OD.jpg` may prove to be a photo, and its masks have longer names. */
function inOrder(files: FoundFile[]): FoundFile[] {
  const turn = ({ path }: FoundFile): number => maskNameOf(path)?.stems[0].length ?? 0;
  return files.toSorted((a, b) => turn(a) - turn(b));
}

/**
 * Takes photos, masks, label tables, work packages and shards' results. Safe to repeat, which is also how it resumes.
 * A full disk stops it; a bad file does not.
 */
export async function importFiles(
  context: JobContext,
  paths: readonly string[],
  options: Omit<ListOptions, 'except'> = {},
): Promise<ImportSummary> {
  const listed = await listFiles(paths, { ...options, except: [context.project.folder] });
  context.signal?.throwIfAborted();
  const shards = shardFolders(listed);
  const ofShard = (path: string): boolean =>
    shards.some((folder) => isWithin(path, folder)) && isModelOutput(path);
  const files = inOrder(listed.filter(({ path }) => !isPassedOver(path) && !ofShard(path)));
  const intake = begin(context, files);
  const importMask = maskImporter(intake);
  const photos = new Map<string, number>();
  const tables: FoundFile[] = [];

  for (const [done, file] of files.entries()) {
    context.onProgress?.(done, files.length);
    forgetRefusal(context.project.db, file.path);
    const maskName = maskNameOf(file.path);
    if (file.problem) intake.refuse(file, file.problem);
    else if (isTable(file.path)) tables.push(file);
    else if (file.path.toLowerCase().endsWith(PACKAGE_EXTENSION)) await importPackage(intake, file);
    else if (!maskName || !(await importMask(file, maskName))) {
      const id = await importPhoto(intake, file);
      if (id !== null) photos.set(file.path, id);
    }
    if (done % 100 === 99) updateListings(context.project.db);
  }
  implyEmptyMasks(
    intake,
    photos,
    listed,
    paths.map((path) => resolve(path)),
  );
  await importShards(intake, shards, options.allowed);
  await importLabels(intake, tables);
  updateListings(context.project.db);
  context.onProgress?.(files.length, files.length);
  return intake.summary;
}

export function describeImport({
  added,
  known,
  layers,
  labels,
  results,
  forked,
  refused,
}: ImportSummary): string {
  const counts = [
    `New photos: ${added}`,
    known && `already here: ${known}`,
    layers && `mask layers: ${layers}`,
    labels && `rows of labels: ${labels}`,
    results && `results of analysis: ${results}`,
    forked && `layers edited in both places, and kept twice: ${forked}`,
    refused.length && `not usable: ${refused.length}`,
  ];
  return `${counts.filter(Boolean).join('; ')}.`;
}
