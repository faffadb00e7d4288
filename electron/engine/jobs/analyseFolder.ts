// Grades files with no project: the work behind `redfree analyze`.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { showsRetina } from '../../../shared/findings.ts';
import { LAYERS } from '../../../shared/layers.ts';
import { listFiles, type FoundFile } from '../formats/folders.ts';
import { maskPath, type MaskFolders } from '../formats/maskImages.ts';
import { contentHash } from '../formats/photo.ts';
import { maskStems, RECEIPTS, resultsCsv, type FileResult } from '../formats/results.ts';
import type { Backend } from '../networks/backend.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { messageOf } from '../problem.ts';
import { WorkerProcess } from './workerProcess.ts';
import { judge } from '../analysis/judge.ts';

export interface FolderOptions {
  out: string;
  masks: boolean;
  probabilities: boolean;
  models: ModelSet;
  onBackend: (backend: Backend) => void;
  onProgress: (done: number, total: number) => void;
}

/** Says what the files under one stem were made from. It is written after them, and removed before them. */
interface Receipt {
  hash: string;
  model: string;
  result: Result;
}

type Result = Omit<FileResult, 'file'>;

export async function analyseFolder(
  paths: string[],
  { out, models, ...options }: FolderOptions,
): Promise<{ results: FileResult[]; reused: number }> {
  const all = { masks: join(out, 'masks'), probabilities: join(out, 'probabilities') };
  const wanted: MaskFolders = {};
  for (const kind of ['masks', 'probabilities'] as const) if (options[kind]) wanted[kind] = all[kind];
  const [receipts, table] = [join(out, RECEIPTS), join(out, 'results.csv')];
  const files = await listFiles(paths, { except: [all.masks, all.probabilities, table] });
  using worker = new WorkerProcess();
  options.onBackend(await worker.run('loadModels', models));
  await mkdir(receipts, { recursive: true });
  // If this run is cut short, the last one's table must not pass for its result.
  await rm(table, { force: true });
  let reused = 0;

  async function resultOf(file: FoundFile, stem: string): Promise<Result> {
    const images = (folders: MaskFolders): string[] =>
      [folders.masks, folders.probabilities].flatMap((f) =>
        f ? LAYERS.map((l) => maskPath(f, stem, l)) : [],
      );
    const unreadable = (reason: string): Result => ({ findings: { status: 'unreadable', reason } });
    const receiptPath = join(receipts, `${contentHash(Buffer.from(stem))}.json`);
    const hash = file.problem
      ? unreadable(file.problem)
      : await worker.run('hashFile', file.path).catch((error: unknown) => unreadable(messageOf(error)));

    const receipt = existsSync(receiptPath)
      ? (JSON.parse(await readFile(receiptPath, 'utf8')) as Receipt)
      : null;
    const current = receipt?.hash === hash && receipt.model === models.version;
    if (
      current &&
      (!showsRetina(receipt.result.findings) || images(wanted).every((path) => existsSync(path)))
    ) {
      reused++;
      return receipt.result;
    }
    // Cameras reuse names: masks left by another photo must not stay under this one's.
    if (!current) for (const path of [receiptPath, ...images(all)]) await rm(path, { force: true });
    if (typeof hash !== 'string') return hash;

    const analysis = await worker.run('analyseFile', file.path, hash, models).catch(messageOf);
    if (typeof analysis === 'string') return unreadable(analysis);
    const { observation, segmentation, capture } = analysis;
    const findings = judge(observation, models.heads);
    const result = { findings, patient: capture.patient?.identifier, eye: capture.eye };
    if (segmentation) await worker.run('writeMaskFiles', segmentation, wanted, stem);
    await writeFileAtomic(
      receiptPath,
      JSON.stringify({ hash, model: models.version, result } satisfies Receipt),
    );
    return result;
  }

  const stems = maskStems(files.map((file) => file.name));
  const results: FileResult[] = [];
  for (const [i, file] of files.entries()) {
    results.push({ file: file.name, ...(await resultOf(file, stems[i])) });
    options.onProgress(i + 1, files.length);
  }
  await writeFileAtomic(table, resultsCsv(results, models.version));
  return { results, reused };
}
