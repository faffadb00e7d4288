import type { Database } from 'better-sqlite3';
import { resolve } from 'node:path';
import type { LayerTable } from '../../../../shared/layers.ts';
import { ENCODINGS, type TableChoices } from '../../../../shared/tables.ts';
import { PhotoIndex } from '../../formats/datasets/photoIndex.ts';
import {
  isArchive,
  isCoco,
  isLayerList,
  isMaskValues,
  isPassedOver,
  isTable,
  maskNameOf,
  unknownLayerIn,
} from '../../formats/datasets/roles.ts';
import { isWithin, listFiles, type FoundFile, type ListOptions } from '../../formats/folders.ts';
import type { MaskValues } from '../../formats/maskValues.ts';
import { PLAIN_TEXT } from '../../formats/plainText.ts';
import { placeOf } from '../../formats/datasets/place.ts';
import { isModelOutput } from '../../formats/results.ts';
import { forgetRefusal, refuseFile } from '../../project/photos.ts';
import { PACKAGE_EXTENSION } from '../../project/workPackage.ts';
import { updateListings } from '../../screening/listings.ts';
import type { JobContext } from '../job.ts';
import { Archives } from './archives.ts';
import { projectIndex, type ImportSummary, type Intake } from './intake.ts';
import { importLabels } from './labels.ts';
import { implyEmptyMasks, maskImporter } from './masks.ts';
import { importPackage } from './packages.ts';
import { counted } from '../../../../shared/words.ts';
import { readLayerList } from '../../formats/layerList.ts';
import { keepProblem } from '../../problem.ts';
import { adoptOwnLayers, layerTableOf } from '../../project/ownLayers.ts';
import { importPhoto } from './photos.ts';
import { importShards, shardFolders } from './shards.ts';

const BATCH = 100;

const isPackage = (path: string): boolean => path.toLowerCase().endsWith(PACKAGE_EXTENSION);

export interface ImportOptions extends Omit<ListOptions, 'except'> {
  /** The choices for each table, by its name. Choices with no name apply to all tables. */
  tables?: { name?: string; choices: TableChoices }[];
  maskValues?: MaskValues;
  annotator?: string;
}

/** `record` stores the refusals so far. Storing each by itself would wait for the disk each time. */
function begin(
  context: JobContext,
  files: readonly FoundFile[],
  annotator: string | undefined,
): Intake & Disposable & { record: () => void } {
  const { db } = context.project;
  const table = layerTableOf(db);
  const summary: ImportSummary = {
    added: 0,
    known: 0,
    layers: 0,
    labels: 0,
    results: 0,
    forked: 0,
    grades: 0,
    rebooked: 0,
    unusable: 0,
    refused: [],
    tables: [],
  };
  // Only masks and tables look a photo up, and a camera's files come one import at a time.
  const looksUp = files.some(({ path }) => isTable(path) || isCoco(path) || maskNameOf(path, table));
  const unrecorded: [FoundFile, string][] = [];
  const refuse: Intake['refuse'] = (file, reason, part) => {
    const name = part === undefined ? file.name : `${file.name}, ${part}`;
    unrecorded.push([{ path: file.archive ?? file.path, name }, reason]);
    summary.refused.push({ name, reason });
    summary.unusable++;
  };
  const record = (): void => {
    if (unrecorded.length > 0 && db.open)
      db.transaction(() => unrecorded.splice(0).forEach((refusal) => refuseFile(db, ...refusal)))();
  };
  const index = looksUp ? projectIndex(db) : new PhotoIndex();
  return {
    ...context,
    index,
    table,
    annotator,
    summary,
    refuse,
    record,
    claimed: new Set(),
    [Symbol.dispose]: record,
  };
}

/** Photos come before their masks. `eye_OD.jpg` may prove to be a photo, and its masks have longer names. */
function inOrder(files: FoundFile[], table: LayerTable): FoundFile[] {
  const turn = ({ path }: FoundFile): number => {
    if (isCoco(path)) return Number.MAX_SAFE_INTEGER;
    return maskNameOf(path, table)?.stems[0].length ?? 0;
  };
  return [...Map.groupBy(files, turn)].sort(([a], [b]) => a - b).flatMap(([, same]) => same);
}

/** Adds the layers that an export describes, before its masks are looked at. Returns the lists that cannot be used. */
async function takeLayerLists(db: Database, files: readonly FoundFile[]): Promise<FoundFile[]> {
  const unusable = [];
  for (const file of files.filter(({ path }) => isLayerList(path)))
    try {
      db.transaction(adoptOwnLayers)(db, await readLayerList(file.path));
    } catch (error) {
      unusable.push({ ...file, problem: keepProblem(error).message });
    }
  return unusable;
}

async function plainTextIn({ worker }: JobContext, files: readonly FoundFile[]): Promise<Set<string>> {
  const hasOwnReader = (path: string): boolean =>
    isPackage(path) ||
    isArchive(path) ||
    isCoco(path) ||
    isMaskValues(path) ||
    (isTable(path) && !/\.txt$/i.test(path));
  const paths = files.flatMap(({ path, problem }) => (problem || hasOwnReader(path) ? [] : path));
  return new Set(await worker.run('plainTextAmong', paths));
}

/**
 * Takes photos, masks, label tables, work packages and shards' results, loose or in ZIP files.
 * Safe to repeat, which is also how it resumes.
 * A full disk stops it; a bad file does not.
 */
export async function importFiles(
  context: JobContext,
  paths: readonly string[],
  options: ImportOptions = {},
): Promise<ImportSummary> {
  using archives = new Archives(context);
  const listed = await archives.expand(
    await listFiles(paths, { ...options, except: [context.project.folder] }),
  );
  context.signal?.throwIfAborted();
  const shards = shardFolders(listed);
  const ofShard = (path: string): boolean =>
    shards.some((folder) => isWithin(path, folder)) && isModelOutput(path);
  const { db } = context.project;
  const badLists = await takeLayerLists(db, listed);
  const files = inOrder(
    [...badLists, ...listed.filter(({ path }) => !isPassedOver(path) && !ofShard(path))],
    layerTableOf(db),
  );
  db.transaction(() => files.forEach(({ path }) => forgetRefusal(db, path)))();
  using intake = begin(context, files, options.annotator);
  const masks = maskImporter(intake, files, options.maskValues);
  const photos = new Map<string, number>();
  const tables: FoundFile[] = [];
  let plainText = new Set<string>();

  for (const [done, file] of files.entries()) {
    context.onProgress?.(done, files.length);
    if (done % BATCH === 0) {
      intake.record();
      updateListings(db);
      plainText = await plainTextIn(context, files.slice(done, done + BATCH));
    }
    const maskName =
      maskNameOf(file.path, intake.table) ?? unknownLayerIn(file.path, options.annotator !== undefined);
    const problem = file.problem ?? (plainText.has(file.path) ? PLAIN_TEXT : undefined);
    if (problem) {
      intake.refuse(file, problem);
      if (!maskName && !isTable(file.path))
        intake.index.add({ ...file, ...placeOf(file.path), id: null, fresh: true });
    } else if (isArchive(file.path) || isMaskValues(file.path)) continue;
    else if (isTable(file.path)) tables.push(file);
    else if (isCoco(file.path)) await masks.fromCoco(file);
    else if (isPackage(file.path)) await importPackage(intake, file);
    else if (!maskName || !(await masks.fromPicture(file, maskName))) {
      const id = await importPhoto(intake, file);
      if (id !== null) photos.set(file.path, id);
    }
  }
  const roots = [...paths.map((path) => resolve(path)), ...archives.roots];
  implyEmptyMasks(intake, photos, listed, roots);
  await importShards(intake, shards, options.allowed, paths);
  await importLabels(
    intake,
    tables,
    (file) => options.tables?.find(({ name }) => (name ?? file.name) === file.name)?.choices ?? {},
  );
  updateListings(db);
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
  grades,
  rebooked,
  unusable,
  tables,
}: ImportSummary): string {
  const encodings = [...new Set(tables.flatMap(({ encoding }) => (encoding ? ENCODINGS[encoding] : [])))];
  const imported = [
    counted(added, 'new photo'),
    layers && counted(layers, 'mask'),
    labels && counted(labels, 'table row'),
    results && counted(results, 'result of analysis', 'results of analysis'),
    grades && counted(grades, 'grade'),
  ];
  const sentences = [
    `Imported ${new Intl.ListFormat('en-GB').format(imported.filter((each) => typeof each === 'string'))}.`,
    known && `${counted(known, 'photo was', 'photos were')} here already.`,
    encodings.length && `Text that is not Unicode was read as ${encodings.join(', ')}.`,
    forked &&
      `${counted(forked, 'layer was', 'layers were')} edited in both places, so both versions are kept.`,
    rebooked && `${counted(rebooked, 'patient is', 'patients are')} now booked on several days: see Intake.`,
    unusable && `${counted(unusable, 'file or row', 'files or rows')} could not be used.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
