import { shuffle } from 'd3-array';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { canBeDeidentified, FORMATS_WITH, isDeidentified } from '../../../../shared/exports.ts';
import { counted } from '../../../../shared/words.ts';
import { rename } from '../../formats/atomicFiles.ts';
import { toCsv } from '../../formats/csv.ts';
import { writeLayerList } from '../../formats/layerList.ts';
import { keepProblem, Problem } from '../../problem.ts';
import type { ExportRequest } from '../../project/jobRecords.ts';
import { refuseInsideProject } from '../../project/outsideProjects.ts';
import { layerTableOf, ownLayersOf } from '../../project/ownLayers.ts';
import { addAliases } from '../../project/photoAliases.ts';
import type { JobContext } from '../job.ts';
import { deidentified } from './deidentified.ts';
import { chosenPhotos, type ExportContext } from './exporter.ts';
import { EXPORTERS } from './formats.ts';
import { refuseMixing } from './keepApart.ts';

export interface ExportSummary {
  out: string;
  /** The number of photos exported. */
  exported: number;
  /** The files that hold them. Several photos may share one, as in a report. */
  files: number;
  leftOut: { file: string; left_out: string; reason: string; author?: string }[];
  /** The file that lists `leftOut`. */
  list: string;
}

function refuseToReplace(out: string, names: string[]): void {
  const clash = names.find((name) => existsSync(join(out, name)));
  if (clash)
    throw new Problem(
      `${join(out, clash)} already exists. Export to a new folder, so that old and new do not mix.`,
    );
}

const listOf = (format: string): string => `${format}-left-out.csv`;
const finishedIn = (out: string, format: string): string => join(out, `.finished-${format}`);

/** Moves a finished export into place, also after a crash in mid-move. Returns whether the export is in place. */
export async function finishExport({ out, format }: ExportRequest): Promise<boolean> {
  const folder = finishedIn(out, format);
  if (existsSync(folder)) {
    const names = await readdir(folder);
    refuseToReplace(out, names);
    for (const name of names) await rename(join(folder, name), join(out, name));
    await rm(folder, { recursive: true });
  }
  return existsSync(join(out, listOf(format)));
}

function checkDeidentified({ format, keepMetadata }: ExportRequest): void {
  if (!canBeDeidentified(format))
    throw new Problem(`Only these formats can be de-identified: ${FORMATS_WITH.deidentify.join(', ')}.`);
  if (keepMetadata) throw new Problem('A de-identified export cannot keep the photos’ metadata.');
}

export async function exportProject(job: JobContext, request: ExportRequest): Promise<ExportSummary> {
  const { format, partial = false, keepMetadata = false, actor, annotator } = request;
  if (annotator !== undefined && format !== 'package')
    throw new Problem('Only a work package can be made for one annotator.');
  const out = resolve(request.out);
  const list = listOf(format);
  const anonymous = isDeidentified(request);
  if (anonymous) checkDeidentified(request);
  refuseMixing(out, anonymous);
  refuseInsideProject(out);
  await finishExport(request);
  refuseToReplace(out, [list]);
  const photos = chosenPhotos(job.project.db, request);
  // The order of import follows the clinic's list, and would show in tables and in the files' times.
  if (anonymous) shuffle(photos);
  // Written aside and moved in whole: in an export cut short, a missing mask would read as "no lesion".
  const folder = join(out, `.unfinished-${format}`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const summary: ExportSummary = { out, exported: 0, files: 0, leftOut: [], list };
  const listed = new Set<string>();
  const leaveOut: ExportContext['leaveOut'] = ({ id, name }, what, reason, author) => {
    const line = JSON.stringify([id, what, reason, author]);
    if (!listed.has(line)) summary.leftOut.push({ file: name, left_out: what, reason, author });
    listed.add(line);
  };
  const writePhoto: ExportContext['writePhoto'] = async (photo, stem) => {
    const { db, folder: home } = job.project;
    const { format, hash } = await job.worker.run(
      'exportPhoto',
      home,
      photo,
      join(folder, stem),
      keepMetadata,
    );
    addAliases(db, photo, [hash]);
    return `${stem}.${format}`;
  };

  try {
    const begin = anonymous ? deidentified(EXPORTERS[format], request.passedIds) : EXPORTERS[format];
    const table = layerTableOf(job.project.db);
    const exporter = begin({
      ...job,
      folder,
      actor,
      annotator,
      table,
      photos,
      partial,
      keepMetadata,
      writePhoto,
      leaveOut,
    });
    const names: { file: string; exported_as: string }[] = [];
    for (const [done, photo] of photos.entries()) {
      job.onProgress?.(done, photos.length);
      const files = await Promise.resolve(exporter.add(photo)).catch(keepProblem);
      // Some formats never wait for anything, and the API must go on answering.
      await setImmediate();
      job.signal?.throwIfAborted();
      // Some of its masks may be written and others not, so the whole export is given up.
      if (files instanceof Problem)
        throw new Problem(`A photo could not be exported. ${files.message} Checking the project names it.`);
      names.push(...files.map((path) => ({ file: photo.name, exported_as: path.replaceAll(sep, '/') })));
      summary.exported += Math.min(1, files.length);
    }
    summary.files = new Set(names.map(({ exported_as }) => exported_as)).size;
    await exporter.finish?.();
    if (['idrid', 'coco', 'annotators'].includes(format))
      await writeLayerList(folder, ownLayersOf(job.project.db));
    // File names or authors in either list would undo the de-identification.
    if (!anonymous)
      await writeFile(join(folder, `${format}-names.csv`), toCsv(['file', 'exported_as'], names));
    await writeFile(
      join(folder, list),
      toCsv(anonymous ? ['left_out', 'reason'] : ['file', 'left_out', 'reason', 'author'], summary.leftOut),
    );
    refuseToReplace(out, await readdir(folder));
    await rename(folder, finishedIn(out, format));
    await finishExport(request);
    exporter.delivered?.();
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  job.onProgress?.(photos.length, photos.length);
  return summary;
}

function whatWasMade({ format }: ExportRequest, { exported, files }: ExportSummary): string {
  const photos = counted(exported, 'photo');
  return {
    reports: `${counted(files, 'PDF report')} and the referral list`,
    letters:
      files > 0
        ? `${counted(files, 'letter')}, and marked ${files > 1 ? 'them' : 'it'} as sent`
        : 'no letters, since none is waiting',
    dicom: counted(files, 'DICOM report'),
    grades: `the grades of ${photos}`,
    deidentified: counted(exported, 'de-identified photo'),
    idrid: `${photos} in IDRiD's layout`,
    coco: `${photos} as a COCO data set`,
    overlays: `${photos} with masks drawn on`,
    package: `a work package of ${photos}`,
    annotators: `each annotator's masks of ${photos}, and their agreement`,
    measurements: `the measurements of ${photos}`,
  }[format];
}

export function describeExport(request: ExportRequest, summary: ExportSummary): string {
  const affected = new Set(summary.leftOut.map(({ file }) => file)).size;
  const missing =
    affected > 0
      ? ` Something was left out for ${counted(affected, 'photo')}: ${summary.list} says what and why.`
      : '';
  return `Exported ${whatWasMade(request, summary)}.${missing}`;
}
