// Grades files with no project: the work behind `redfree analyze`.
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { showsRetina } from '../../../shared/findings.ts';
import { BUILT_IN_LAYERS, type Layer } from '../../../shared/layers.ts';
import { MODEL_SOURCE } from '../../../shared/measurements/photo.ts';
import { writeWhole } from '../formats/atomicFiles.ts';
import { listFiles, type FoundFile } from '../formats/folders.ts';
import { maskPath, type ImageKind } from '../formats/maskImages.ts';
import { contentHash, readPhotoFile } from '../formats/photo.ts';
import {
  FilesInTheWay,
  isOwn,
  refuseOthersFiles,
  writeOwnFiles,
  writtenIn,
  type Proof,
} from '../formats/ownFiles.ts';
import {
  IMAGE_FOLDERS,
  readReceipt,
  receiptPath,
  RECEIPTS,
  RESULTS_TABLE,
  RULES,
  writeReceipt,
  writtenUnlisted,
} from '../formats/receipts.ts';
import {
  eyeIn,
  isModelOutput,
  maskStems,
  pairFields,
  resultsCsv,
  statedIn,
  type FileResult,
} from '../formats/results.ts';
import { readMethodFolder } from '../methods/trainedMethod.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { messageOf, Problem } from '../problem.ts';
import { ANALYSIS_ENDING, entryText, isInShard, SHARD_FILE, type Shard } from '../formats/shards.ts';
import { packAnalysis } from '../project/observations.ts';
import { Analysts, onFreeWorkers } from './analysts.ts';
import { cameraOf } from './cameraSample.ts';
import { camerasAmong } from './folderCameras.ts';
import type { Backend } from './chooseBackend.ts';
import { judge } from '../analysis/judge.ts';
import { measuredResults, MEASUREMENT_TABLES } from '../formats/measurementTables.ts';

export interface FolderOptions {
  out: string;
  masks: boolean;
  probabilities: boolean;
  measurements?: boolean;
  micronsPerPixel?: number;
  models: ModelSet;
  /** A trained method's folder. */
  method?: string;
  shard?: Shard;
  onBackend: (backend: Backend) => void;
  onProgress: (done: number, total: number) => void;
}

type Result = Omit<FileResult, 'file'>;

/** Two shards in one folder would each replace the other's table. */
async function claimFor({ number, of }: Shard, out: string): Promise<void> {
  const path = join(out, RECEIPTS, SHARD_FILE);
  const name = `${number}/${of}`;
  await writeFile(path, name, { flag: 'wx' }).catch(async (error: unknown) => {
    if (!existsSync(path)) throw error;
    if ((await readFile(path, 'utf8')) !== name)
      throw new Problem(`${out} holds the results of another shard. Give each its own folder.`);
  });
}

/** `own` are the models' layers beyond the built-in ones. */
function imagesOf(out: string, stem: string, kinds: readonly ImageKind[], own: readonly Layer[]): string[] {
  return kinds.flatMap((kind) =>
    [...BUILT_IN_LAYERS, ...own].map((layer) => maskPath(out, kind, stem, layer)),
  );
}

/** Throws if the run could replace a file that Redfree did not write. Returns the test for Redfree's own files. */
async function checkOutputs(out: string, paths: string[], kinds: readonly ImageKind[]): Promise<Proof> {
  const notFolders = kinds
    .map((kind) => join(out, kind))
    .filter((path) => existsSync(path) && !statSync(path).isDirectory());
  if (notFolders.length > 0) throw new FilesInTheWay(out, notFolders);
  const proofs = [writtenIn(out), writtenUnlisted(out)];
  const proof: Proof = (path, content) => proofs.some((proves) => proves(path, content));
  await refuseOthersFiles(out, paths, proof);
  return proof;
}

export async function analyseFolder(
  paths: string[],
  { out, models, shard, ...options }: FolderOptions,
): Promise<{ results: FileResult[]; reused: number }> {
  const wanted = IMAGE_FOLDERS.filter((kind) => options[kind]);
  const table = join(out, RESULTS_TABLE);
  const listed = (await listFiles(paths)).filter(({ path }) => !isModelOutput(path));
  // Stems come from the whole listing, so that the shards' masks can be merged without name clashes.
  const stems = maskStems(listed.map((file) => file.name));
  const files = listed
    .map((file, i) => ({ ...file, stem: stems[i] }))
    .filter(({ name }) => !shard || isInShard(name, shard));
  const own = models.cards.layers?.classes ?? [];
  const measurements = MEASUREMENT_TABLES.map((name) => join(out, name));
  const proof = await checkOutputs(
    out,
    [
      table,
      ...(options.measurements ? measurements : []),
      ...files.flatMap(({ stem }) => imagesOf(out, stem, wanted, own)),
    ],
    wanted,
  );
  const method = options.method && { folder: options.method, name: readMethodFolder(options.method).method };
  using analysts = new Analysts(options.onBackend);
  // Loaded first, so that unusable models fail before an earlier run's output is removed.
  await analysts.load(models);
  if (method) await (await analysts.worker(0)).run('loadMethodFolder', method.folder);
  await mkdir(join(out, RECEIPTS), { recursive: true });
  if (shard) await claimFor(shard, out);
  // If this run is cut short, the last one's table must not pass for its result.
  await rm(table, { force: true });
  for (const path of measurements) if (await isOwn(path, proof)) await rm(path);
  const cameras = await camerasAmong(listed, out, await analysts.worker(0));
  let reused = 0;

  /** Removes what an earlier run made under this stem, and leaves anyone else's files. */
  async function forget(stem: string, earlier: readonly Layer[]): Promise<void> {
    for (const path of imagesOf(out, stem, IMAGE_FOLDERS, [...own, ...earlier]))
      if (await isOwn(path, proof)) await rm(path);
    for (const ending of [ANALYSIS_ENDING, '.json'])
      await rm(receiptPath(out, stem, ending), { force: true });
  }

  async function resultOf({ stem, ...file }: FoundFile & { stem: string }, slot: number): Promise<Result> {
    const images = imagesOf(out, stem, wanted, own);
    const unreadable = (reason: string): Result => ({ findings: { status: 'unreadable', reason } });
    const entryPath = receiptPath(out, stem, ANALYSIS_ENDING);
    const hash = file.problem
      ? unreadable(file.problem)
      : await readPhotoFile(file.path).then(contentHash, (error: unknown) => unreadable(messageOf(error)));

    const receipt = await readReceipt(out, stem);
    const current = receipt?.hash === hash && receipt.model === models.version;
    if (
      current &&
      receipt.rules === RULES &&
      !(receipt.unknownCamera && cameras[receipt.unknownCamera]) &&
      (!shard || existsSync(entryPath)) &&
      (!options.measurements || receipt.drawn) &&
      (!showsRetina(receipt.result.findings) || images.every((path) => existsSync(path)))
    ) {
      reused++;
      return { ...receipt.result, drawn: receipt.drawn };
    }
    // Cameras reuse names: masks left by another photo must not stay under this one's.
    if (!current) await forget(stem, receipt?.ownLayers ?? []);
    if (typeof hash !== 'string') return hash;

    const analysis = await analysts.analyse(slot, models, (worker) =>
      worker.run('analyseFile', file.path, hash, models, cameras),
    );
    if (typeof analysis === 'string') {
      await forget(stem, []);
      return unreadable(analysis);
    }
    const { observation, segmentation, capture } = analysis;
    const findings = judge(observation, models.heads);
    const result = { findings, ...statedIn(capture) };
    if (segmentation && images.length > 0) {
      // A long run leaves time for someone to save a file here.
      await refuseOthersFiles(out, images, proof);
      await (await analysts.worker(slot)).run('writeMaskFiles', segmentation, out, wanted, stem);
    }
    if (shard)
      await writeWhole(
        entryPath,
        entryText({ ...file, hash, networks: models.networks, ...packAnalysis(analysis) }),
      );
    const shapes =
      options.measurements && segmentation
        ? await (await analysts.worker(slot)).run('measureFileShapes', file.path, segmentation)
        : [];
    const drawn = options.measurements
      ? (segmentation?.layers.map(({ layer }, i) => ({ layer, source: MODEL_SOURCE, ...shapes[i] })) ?? [])
      : undefined;
    const unknownCamera = cameras[cameraOf(analysis)] ? undefined : cameraOf(analysis);
    await writeReceipt(out, stem, {
      hash,
      model: models.version,
      rules: RULES,
      unknownCamera,
      ownLayers: own,
      drawn,
      result,
    });
    return { ...result, drawn };
  }

  const alone: FileResult[] = [];
  const waiting = files.entries();
  let done = 0;
  await onFreeWorkers(
    () => waiting.next().value,
    async ([i, file], slot) => {
      alone[i] = { file: file.name, ...(await resultOf(file, slot)) };
      options.onProgress(++done, files.length);
    },
  );
  const results = pairFields(alone);
  if (method) {
    const gradable = [...results.entries()].filter(([, { findings }]) => findings.status === 'graded');
    const toGrade = gradable.values();
    done = 0;
    await onFreeWorkers(
      () => toGrade.next().value,
      async ([i, result], slot) => {
        const worker = await analysts.worker(slot);
        result.research = await worker.run('gradeFileByMethod', method.folder, files[i].path, eyeIn(result));
        options.onProgress(++done, gradable.length);
      },
    );
  }
  await writeOwnFiles(out, {
    ...(options.measurements && measuredResults(results, own, options.micronsPerPixel ?? null)),
    [RESULTS_TABLE]: resultsCsv(results, models.version, method ? method.name : undefined),
  });
  return { results, reused };
}
