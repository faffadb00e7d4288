// Grades files with no project: the work behind `redfree analyze`.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { showsRetina } from '../../../shared/findings.ts';
import { LAYERS } from '../../../shared/layers.ts';
import { listFiles, type FoundFile } from '../formats/folders.ts';
import { maskPath, type MaskFolders } from '../formats/maskImages.ts';
import { contentHash, readPhotoFile } from '../formats/photo.ts';
import { isModelOutput, maskStems, RECEIPTS, resultsCsv, type FileResult } from '../formats/results.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { messageOf, Problem } from '../problem.ts';
import { ANALYSIS_ENDING, entryText, isInShard, SHARD_FILE, type Shard } from '../formats/shards.ts';
import { packAnalysis } from '../project/observations.ts';
import { Analysts, inSeats } from './analysts.ts';
import type { Backend } from './chooseBackend.ts';
import { judge } from '../analysis/judge.ts';

export interface FolderOptions {
  out: string;
  masks: boolean;
  probabilities: boolean;
  models: ModelSet;
  shard?: Shard;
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

/** Two shards in one folder would each replace the other's table. */
async function claimFor({ number, of }: Shard, out: string): Promise<void> {
  const [path, name] = [join(out, RECEIPTS, SHARD_FILE), `${number}/${of}`];
  await writeFile(path, name, { flag: 'wx' }).catch(async (error: unknown) => {
    if (!existsSync(path)) throw error;
    if ((await readFile(path, 'utf8')) !== name)
      throw new Problem(`${out} holds the results of another shard. Give each its own folder.`);
  });
}

export async function analyseFolder(
  paths: string[],
  { out, models, shard, ...options }: FolderOptions,
): Promise<{ results: FileResult[]; reused: number }> {
  const all = { masks: join(out, 'masks'), probabilities: join(out, 'probabilities') };
  const wanted: MaskFolders = {};
  for (const kind of ['masks', 'probabilities'] as const) if (options[kind]) wanted[kind] = all[kind];
  const [receipts, table] = [join(out, RECEIPTS), join(out, 'results.csv')];
  const listed = (await listFiles(paths)).filter(({ path }) => !isModelOutput(path));
  // Of the whole listing, so that the shards' masks can be put together.
  const stems = maskStems(listed.map((file) => file.name));
  const files = listed
    .map((file, i) => ({ ...file, stem: stems[i] }))
    .filter(({ name }) => !shard || isInShard(name, shard));
  using analysts = new Analysts(options.onBackend);
  // Before anything of an earlier run is removed.
  await analysts.load(models);
  await mkdir(receipts, { recursive: true });
  if (shard) await claimFor(shard, out);
  // If this run is cut short, the last one's table must not pass for its result.
  await rm(table, { force: true });
  let reused = 0;

  async function resultOf({ stem, ...file }: FoundFile & { stem: string }, seat: number): Promise<Result> {
    const images = (folders: MaskFolders): string[] =>
      [folders.masks, folders.probabilities].flatMap((f) =>
        f ? LAYERS.map((l) => maskPath(f, stem, l)) : [],
      );
    const unreadable = (reason: string): Result => ({ findings: { status: 'unreadable', reason } });
    const [receiptPath, entryPath] = ['.json', ANALYSIS_ENDING].map((ending) =>
      join(receipts, contentHash(Buffer.from(stem)) + ending),
    );
    const hash = file.problem
      ? unreadable(file.problem)
      : await readPhotoFile(file.path).then(contentHash, (error: unknown) => unreadable(messageOf(error)));

    const receipt = existsSync(receiptPath)
      ? (JSON.parse(await readFile(receiptPath, 'utf8')) as Receipt)
      : null;
    const current = receipt?.hash === hash && receipt.model === models.version;
    if (
      current &&
      (!shard || existsSync(entryPath)) &&
      (!showsRetina(receipt.result.findings) || images(wanted).every((path) => existsSync(path)))
    ) {
      reused++;
      return receipt.result;
    }
    // Cameras reuse names: masks left by another photo must not stay under this one's.
    if (!current)
      for (const path of [receiptPath, entryPath, ...images(all)]) await rm(path, { force: true });
    if (typeof hash !== 'string') return hash;

    const analysis = await analysts.analyse(seat, models, (worker) =>
      worker.run('analyseFile', file.path, hash, models),
    );
    if (typeof analysis === 'string') return unreadable(analysis);
    const { observation, segmentation, capture } = analysis;
    const findings = judge(observation, models.heads);
    const result = { findings, patient: capture.patient?.identifier, eye: capture.eye };
    if (segmentation && images(wanted).length > 0)
      await (await analysts.worker(seat)).run('writeMaskFiles', segmentation, wanted, stem);
    if (shard)
      await writeFileAtomic(
        entryPath,
        entryText({ ...file, hash, networks: models.networks, ...packAnalysis(analysis) }),
      );
    await writeFileAtomic(
      receiptPath,
      JSON.stringify({ hash, model: models.version, result } satisfies Receipt),
    );
    return result;
  }

  const results: FileResult[] = [];
  const waiting = files.entries();
  let done = 0;
  await inSeats(
    () => waiting.next().value,
    async ([i, file], seat) => {
      results[i] = { file: file.name, ...(await resultOf(file, seat)) };
      options.onProgress(++done, files.length);
    },
  );
  await writeFileAtomic(table, resultsCsv(results, models.version));
  return { results, reused };
}
