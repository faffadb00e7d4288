import { resolve } from 'node:path';
import { PhotoIndex } from '../../formats/datasets/photoIndex.ts';
import { isPassedOver, isTable, maskNameOf } from '../../formats/datasets/roles.ts';
import { listFiles, type FoundFile, type ListOptions } from '../../formats/folders.ts';
import { allPhotos, forgetRefusal, refuseFile } from '../../project/photos.ts';
import { PACKAGE_EXTENSION } from '../../project/workPackage.ts';
import type { JobContext } from '../job.ts';
import type { ImportSummary, Intake } from './intake.ts';
import { importLabels } from './labels.ts';
import { implyEmptyMasks, maskImporter } from './masks.ts';
import { importPackage } from './packages.ts';
import { importPhoto } from './photos.ts';

function begin(context: JobContext): Intake {
  const { db } = context.project;
  const summary: ImportSummary = { added: 0, known: 0, layers: 0, labels: 0, forked: 0, refused: [] };
  const index = new PhotoIndex();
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
 * Takes photos, masks, label tables and work packages. Safe to repeat, which is also how it resumes.
 * A full disk stops it; a bad file does not.
 */
export async function importFiles(
  context: JobContext,
  paths: readonly string[],
  options: Omit<ListOptions, 'except'> = {},
): Promise<ImportSummary> {
  const listed = await listFiles(paths, { ...options, except: [context.project.folder] });
  context.signal?.throwIfAborted();
  const files = inOrder(listed.filter(({ path }) => !isPassedOver(path)));
  const intake = begin(context);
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
  }
  implyEmptyMasks(
    intake,
    photos,
    listed,
    paths.map((path) => resolve(path)),
  );
  await importLabels(intake, tables);
  context.onProgress?.(files.length, files.length);
  return intake.summary;
}

export function describeImport({ added, known, layers, labels, forked, refused }: ImportSummary): string {
  const counts = [
    `New photos: ${added}`,
    known && `already here: ${known}`,
    layers && `mask layers: ${layers}`,
    labels && `rows of labels: ${labels}`,
    forked && `layers edited in both places, and kept twice: ${forked}`,
    refused.length && `not usable: ${refused.length}`,
  ];
  return `${counts.filter(Boolean).join('; ')}.`;
}
