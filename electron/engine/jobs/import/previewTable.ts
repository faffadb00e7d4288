// What importing a table would do, with nothing kept.
import type { TableChoices } from '../../../../shared/tables.ts';
import { placeOf } from '../../formats/datasets/place.ts';
import { isPassedOver, isTable, maskNameOf } from '../../formats/datasets/roles.ts';
import { listFiles, type FoundFile, type ListOptions } from '../../formats/folders.ts';
import type { Labels } from '../../formats/labelRow.ts';
import type { TableReading } from '../../formats/labels.ts';
import { isModelOutput } from '../../formats/results.ts';
import { Problem } from '../../problem.ts';
import { dryRun } from '../../project/dryRun.ts';
import { layerTableOf } from '../../project/ownLayers.ts';
import type { JobContext } from '../job.ts';
import { Archives } from './archives.ts';
import { projectIndex } from './intake.ts';
import { misspeltNames, readProjectTable } from './labels.ts';
import { TableRows } from './tableRows.ts';

/** Text files are mostly notes. Only so many are opened to see whether they are tables. */
const MOST_TEXT_FILES = 50;

export interface TablePreview {
  /** Null if the file could not be read at all. */
  reading: TableReading | null;
  fault: string | null;
  /** For each row of the sample, what it was understood to say. Null if it is left out. */
  understood: (Labels | null)[];
  rows: number;
  leftOutCount: number;
  leftOut: { where: string; reason: string }[];
}

interface Source extends Pick<ListOptions, 'allowed'> {
  paths: string[];
}

async function withFiles<T>(
  context: JobContext,
  { paths, allowed }: Source,
  use: (files: FoundFile[]) => Promise<T>,
): Promise<T> {
  using archives = new Archives(context, { tablesOnly: true });
  const listed = await archives.expand(await listFiles(paths, { allowed, except: [context.project.folder] }));
  return await use(listed.filter(({ path, problem }) => !problem && !isPassedOver(path)));
}

/** The names of the tables among the files of an import. */
export function findTables(context: JobContext, source: Source): Promise<string[]> {
  return withFiles(context, source, async (files) => {
    const names = [];
    let opened = 0;
    for (const file of files.filter(({ path }) => isTable(path) && !isModelOutput(path))) {
      if (/\.txt$/i.test(file.path)) {
        const table = ++opened > MOST_TEXT_FILES ? null : await readProjectTable(context, file, {});
        if (!table || (!(table instanceof Problem) && table.fault && !table.hasTabs)) continue;
      }
      names.push(file.name);
    }
    return names;
  });
}

export function previewTable(
  context: JobContext,
  source: Source,
  name: string,
  choices: TableChoices,
): Promise<TablePreview> {
  const { db } = context.project;
  return withFiles(context, source, async (files) => {
    const file = files.find((each) => each.name === name && isTable(each.path));
    const table = file && (await readProjectTable(context, file, choices));
    if (!table || table instanceof Problem) {
      const fault = table?.message ?? 'The file is no longer there.';
      return { reading: null, fault, understood: [], rows: 0, leftOutCount: 0, leftOut: [] };
    }
    const index = projectIndex(db);
    const layers = layerTableOf(db);
    // A name that ends in _OD is more often a right eye than a disc's mask.
    const photos = files.filter(
      ({ path }) => !isTable(path) && (!maskNameOf(path, layers) || /od\.\w+$|\.jpe?g$/i.test(path)),
    );
    for (const [i, photo] of photos.entries())
      index.add({ ...photo, ...placeOf(photo.path), id: -1 - i, fresh: true });

    const { rows, ...reading } = table;
    const respell = await misspeltNames(context, file, table, choices);
    const trial = new TableRows(db, index);
    return dryRun(db, () => {
      respell(db);
      const leftOut = trial.add(file, rows);
      trial.settle();
      return {
        reading,
        fault: reading.fault,
        understood: reading.sample.map(({ line }, i) => {
          const row = rows.at(i);
          return row && 'labels' in row && !leftOut.lists(line) ? row.labels : null;
        }),
        rows: rows.length,
        leftOutCount: leftOut.count,
        leftOut: leftOut.entries,
      };
    });
  });
}
