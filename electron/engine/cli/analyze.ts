import { join } from 'node:path';
import { referralReason } from '../../../shared/grading.ts';
import { byKey } from '../../../shared/layers.ts';
import { FilesInTheWay } from '../formats/ownFiles.ts';
import { RESULTS_TABLE } from '../formats/receipts.ts';
import { analyseFolder } from '../jobs/analyseFolder.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { readModelSet } from '../networks/modelSet.ts';
import { progressLine, report, warnIfSlow, type Flags } from './output.ts';
import type { Shard } from '../formats/shards.ts';

interface AnalyzeFlags extends Flags {
  out: string;
  masks?: boolean;
  probabilities?: boolean;
  measurements?: boolean;
  micronsPerPixel?: number;
  models?: string;
  method?: string;
  shard?: Shard;
}

export async function analyze(paths: string[], flags: AnalyzeFlags): Promise<void> {
  const models = readModelSet(flags.models ?? BUNDLED_MODELS);
  const { results, reused } = await analyseFolder(paths, {
    out: flags.out,
    masks: flags.masks ?? false,
    probabilities: flags.probabilities ?? false,
    measurements: flags.measurements,
    micronsPerPixel: flags.micronsPerPixel,
    models,
    method: flags.method,
    shard: flags.shard,
    onBackend: warnIfSlow,
    onProgress: progressLine('Analysed'),
  }).catch((error: unknown) => {
    // Masks are named after photos, so their names go to standard output and not to a log.
    if (error instanceof FilesInTheWay)
      report(flags, { inTheWay: error.paths }, ['Files in the way:', ...error.paths].join('\n  '));
    throw error;
  });
  const counts = byKey(
    ['graded', 'ungradable', 'not_retina', 'unreadable'],
    (status) => results.filter(({ findings }) => findings.status === status).length,
  );
  const referable = results.filter(({ findings }) => referralReason(findings)).length;
  const table = join(flags.out, RESULTS_TABLE);
  report(
    flags,
    { results: table, files: results.length, ...counts, referable, reused, model: models.version },
    `${counts.graded} graded, ${counts.ungradable} ungradable, ${counts.not_retina} not a retina, ` +
      `${counts.unreadable} unreadable; ${referable} to refer. Results are in ${table}`,
  );
}
