import type { Database } from 'better-sqlite3';
import { posix } from 'node:path';
import sharp from 'sharp';
import { exportName, isDeidentified } from '../../../shared/exports.ts';
import { writeOwnFiles } from '../formats/ownFiles.ts';
import { photosWanted, previewOf } from '../jobs/export/contactSheets.ts';
import { WITHHELD } from '../jobs/export/deidentified.ts';
import { describeExport, exportProject } from '../jobs/export/exportProject.ts';
import { refuseMixing, sheetName } from '../jobs/export/keepApart.ts';
import type { JobContext } from '../jobs/job.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import type { ExportRequest } from '../project/jobRecords.ts';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import { allPhotos } from '../project/photos.ts';
import { openProject } from '../project/project.ts';
import { isWithheld } from '../project/withheldPhotos.ts';
import { COMMAND_LINE, listCauses, progressLine, report, textTable, type Flags } from './output.ts';

const ACROSS = 4;
const PER_SHEET = 12;

interface ExportFlags extends Flags, ExportRequest {
  photos?: string[];
  except?: string[];
  contactSheets?: boolean;
}

function chosenIds(db: Database, flags: ExportFlags): number[] {
  const photos = allPhotos(db);
  const matching = (pattern: string): number[] => {
    const fits = (name: string): boolean => name === pattern || posix.matchesGlob(name, pattern);
    const found = photos.filter(({ name }) => fits(name) || fits(posix.basename(name)));
    if (found.length === 0) throw new Problem(`No photo in the project matches ${pattern}`);
    return found.map(({ id }) => id);
  };
  const excepted = new Set(flags.except?.flatMap(matching));
  return (flags.photos?.flatMap(matching) ?? photos.map(({ id }) => id)).filter((id) => !excepted.has(id));
}

async function writeContactSheets(job: JobContext, flags: ExportFlags): Promise<void> {
  if (!isDeidentified(flags)) throw new Problem('Contact sheets are for de-identified exports.');
  refuseInsideProject(flags.out);
  refuseMixing(flags.out, false);
  const photos = await photosWanted(job, flags);
  const shown: { sheet: number; row: number; column: number; file: string }[] = [];
  const leftOut: { name: string; reason: string }[] = [];
  const tiles: Uint8Array[] = [];
  let sheet = 1;
  for (const [i, photo] of photos.entries()) {
    const preview = isWithheld(job.project.db, photo.id) ? WITHHELD : await previewOf(job, photo);
    if (typeof preview === 'string') leftOut.push({ name: photo.name, reason: preview });
    else {
      const row = Math.floor(tiles.length / ACROSS) + 1;
      const column = (tiles.length % ACROSS) + 1;
      shown.push({ sheet, row, column, file: photo.name });
      tiles.push(preview);
    }
    if (tiles.length === PER_SHEET || (tiles.length > 0 && i === photos.length - 1)) {
      const image =
        tiles.length > 1 ? sharp(tiles.splice(0), { join: { across: ACROSS } }) : sharp(tiles.pop());
      await writeOwnFiles(flags.out, { [sheetName(sheet++)]: await image.jpeg().toBuffer() });
    }
    job.onProgress?.(i + 1, photos.length);
  }
  const table = textTable([
    ['Sheet', 'Row', 'Column', 'Photo'],
    ...shown.map((each) => [each.sheet, each.row, each.column, each.file]),
  ]);
  const head = `Contact sheets written to ${flags.out}: ${sheet - 1}. Nothing was exported.`;
  const missing = leftOut.length > 0 ? `\nWould be left out:${listCauses(leftOut)}` : '';
  report(flags, { out: flags.out, shown, leftOut }, `${head}\n${table}${missing}`);
}

export async function exportCommand(folder: string, flags: ExportFlags): Promise<void> {
  using project = openProject(folder);
  using worker = new WorkerProcess();
  const request = { ...flags, actor: COMMAND_LINE, photoIds: chosenIds(project.db, flags) };
  if (flags.contactSheets) {
    await writeContactSheets({ project, worker, onProgress: progressLine('Drawn') }, request);
    return;
  }
  const summary = await exportProject({ project, worker, onProgress: progressLine('Exported') }, request);
  audit(project.db, COMMAND_LINE, { code: 'exported', what: exportName(flags) });
  // The export's own list names no photo.
  const unnamed = isDeidentified(flags) ? summary.leftOut.filter(({ left_out }) => left_out === 'photo') : [];
  report(
    flags,
    summary,
    `${describeExport(request, summary)} It is in “${summary.out}”.` +
      listCauses(unnamed.map(({ file, reason }) => ({ name: file, reason }))),
  );
}
