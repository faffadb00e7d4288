import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { countLeftOut } from '../../../shared/leftOut.ts';
import { plotSvg } from '../../../shared/plot.ts';
import type { Change } from '../../../shared/provenance.ts';
import { METRICS, rocPlots, rowName, type StudyResult } from '../../../shared/studies.ts';
import { toCsv } from './csv.ts';

const COLUMNS = [
  'name',
  ...METRICS.flatMap((metric) => [metric, `${metric}_low`, `${metric}_high`]),
  'mcnemar_p',
  'note',
];

/** A table, the whole result with its confusion matrices, and the ROC curves. They name no photo and no person. */
export async function writeStudy(
  folder: string,
  { leftOut = [], ...result }: StudyResult,
  outOfDate: readonly Change[] = [],
): Promise<void> {
  const path = (ending: string): string => join(folder, result.method + ending);
  const rows = result.rows.map(({ name, metrics, intervals, mcNemar, note }) => {
    const cells = [
      rowName(name, result, outOfDate),
      ...METRICS.flatMap((metric) => [metrics[metric], intervals[metric]?.[0], intervals[metric]?.[1]]),
      mcNemar,
      note,
    ];
    return Object.fromEntries(COLUMNS.map((column, i) => [column, cells[i]]));
  });
  const labels = { ...result.labels, notes: [...result.labels.notes, ...countLeftOut(leftOut)] };
  await mkdir(folder, { recursive: true });
  await writeFile(path('.csv'), toCsv(COLUMNS, rows));
  await writeFile(path('.json'), JSON.stringify({ ...result, labels, outOfDate }));
  for (const [i, plot] of rocPlots(result.rows).entries())
    await writeFile(path(`-roc-${i + 1}.svg`), plotSvg(plot));
}
