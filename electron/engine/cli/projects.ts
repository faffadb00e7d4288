import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { BUILT_IN, type LayerTable } from '../../../shared/layers.ts';
import { parseMaskValues, type MaskValues } from '../formats/maskValues.ts';
import { analyseProject } from '../jobs/analyseProject.ts';
import { describeImport, importFiles } from '../jobs/import/importFiles.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { isOutdated, modelsInUse } from '../project/modelVersions.ts';
import { messageOf, Problem } from '../problem.ts';
import { isProject, openProject } from '../project/project.ts';
import {
  COMMAND_LINE,
  listCauses,
  OUTDATED,
  progressLine,
  report,
  warnIfSlow,
  type Flags,
} from './output.ts';
import { describeTable } from '../jobs/import/labels.ts';
import type { ReadingFlags } from './importOptions.ts';
import { policyOf, savePolicy } from '../project/policy.ts';
import { placeInVisit } from '../screening/regroup.ts';
import { proposals } from '../screening/proposals.ts';
import { updateListings } from '../screening/listings.ts';
import { Analysts } from '../jobs/analysts.ts';
import { layerTableOf } from '../project/ownLayers.ts';

const LISTED_OF_A_CAUSE = 20;

export async function importCommand(
  folder: string,
  paths: string[],
  flags: Flags & ReadingFlags & { group?: boolean },
  command: Command,
): Promise<void> {
  // Checked first, so that a typing mistake leaves no empty project behind.
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new Problem(`${missing} does not exist.`);
  const maskValuesFor = (table: LayerTable): MaskValues | undefined => {
    try {
      return (
        flags.maskValues && new Map(flags.maskValues.flatMap((pairs) => [...parseMaskValues(pairs, table)]))
      );
    } catch (error) {
      return command.error(`error: option '--mask-values' is invalid. ${messageOf(error)}`);
    }
  };
  if (!isProject(folder)) maskValuesFor(BUILT_IN);
  using project = openProject(folder, { create: true });
  const maskValues = maskValuesFor(layerTableOf(project.db));
  using worker = new WorkerProcess();
  const { db } = project;
  const policy = policyOf(db);
  // The latest choice wins, so `--column` replaces the layouts that were chosen in previews.
  if (flags.column)
    savePolicy(db, { ...policy, columns: { ...policy.columns, ...flags.column }, layouts: {} });
  const { encoding, sheet, scale, dates, ignore, grade: grades, annotator } = flags;
  const summary = await importFiles({ project, worker, onProgress: progressLine('Imported') }, paths, {
    tables: [{ choices: { encoding, sheet, scale, dates, ignore, grades } }],
    maskValues,
    annotator,
  });
  // Capture times are too weak a hint to apply unreviewed, so those proposals always wait for a person.
  const byName = proposals(db, Number.MAX_SAFE_INTEGER - 1).groups.filter(
    ({ basis }) => basis !== 'capture times',
  );
  for (const { patient, date, photoIds } of flags.group ? byName : []) {
    placeInVisit(
      db,
      photoIds,
      { identifier: patient ?? '', name: null, birthDate: null },
      date,
      COMMAND_LINE,
    );
  }
  updateListings(db);
  if (!flags.group && summary.added > 0 && byName.length > 0)
    console.error(
      'Names suggest patients for some photos. Confirm them on the Intake screen, or import with --group.',
    );
  report(
    flags,
    summary,
    [
      describeImport(summary) + listCauses(summary.refused, LISTED_OF_A_CAUSE),
      ...summary.tables.map(describeTable),
    ].join('\n'),
  );
}

export async function runCommand(folder: string, flags: Flags): Promise<void> {
  using project = openProject(folder);
  const models = modelsInUse(project);
  using analysts = new Analysts(warnIfSlow);
  const context = { project, onProgress: progressLine('Analysed') };
  const { analysed, failed } = await analyseProject(context, { models, analysts });
  report(
    flags,
    { analysed, failed, model: models.version },
    `${analysed} analysed, ${failed.length} failed.${listCauses(failed)}${isOutdated(models) ? `\nThis project uses a version of its own. ${OUTDATED}` : ''}`,
  );
}
