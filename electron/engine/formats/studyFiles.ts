import { countLeftOut } from '../../../shared/leftOut.ts';
import { plotSvg } from './plotSvg.ts';
import type { Change } from '../../../shared/provenance.ts';
import { METRICS, rocPlots, rowName, type StudyResult } from '../../../shared/studies.ts';
import type { Files } from '../methods/method.ts';
import { toCsv } from './csv.ts';
import { writeOwnFiles } from './ownFiles.ts';

const COLUMNS = [
  'name',
  ...METRICS.flatMap((metric) => [metric, `${metric}_low`, `${metric}_high`]),
  'mcnemar_p',
  'note',
];

/** A table, the whole result with its confusion matrices, the ROC curves and the trained method. They name no photo and no person. */
export async function writeStudy(
  folder: string,
  { leftOut = [], ...result }: StudyResult,
  outOfDate: readonly Change[],
  trained: Files | null,
): Promise<void> {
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
  const { method } = result;
  await writeOwnFiles(folder, {
    [`${method}.csv`]: toCsv(COLUMNS, rows),
    [`${method}.json`]: JSON.stringify({ ...result, labels, outOfDate }),
    ...Object.fromEntries(
      Object.entries(trained ?? {}).map(([name, content]) => [`${method}-trained/${name}`, content]),
    ),
    ...Object.fromEntries(
      rocPlots(result.rows).map((plot, i) => [`${method}-roc-${i + 1}.svg`, plotSvg(plot)]),
    ),
  });
}
