// What a worker process can be asked to do. Anything that decodes a file or runs a network belongs here.
import type { Analysis } from '../analysis/analyse.ts';
import { writeMaskFiles } from '../formats/maskImages.ts';
import { contentHash, decodePhoto, readPhotoFile } from '../formats/photo.ts';
import type { Backend } from '../networks/backend.ts';
import type { ModelSet } from '../networks/cards.ts';
import type { Networks } from '../networks/network.ts';
import { Problem } from '../problem.ts';
import { renderView, storePhoto } from '../project/photoFiles.ts';
import { readLabels } from '../formats/labels.ts';
import { readMaskFile } from '../formats/maskFile.ts';
import { countMask } from '../learning/maskScores.ts';
import { exportMask, exportOverlay, exportPhoto } from '../project/exportedPictures.ts';
import { packageEntries, unpackEntry } from '../project/workPackage.ts';
import { writeBarePhoto, writeReport } from '../project/reportFiles.ts';
import type { Capture } from '../formats/capture.ts';

// TensorFlow takes seconds to load, so it is imported only by the tasks that need it.
const loaded = new Map<string, Networks>();

async function networksFor(models: ModelSet): Promise<Networks> {
  const { loadNetworks } = await import('../networks/network.ts');
  const networks = loaded.get(models.version) ?? (await loadNetworks(models));
  loaded.set(models.version, networks);
  return networks;
}

async function backend(): Promise<Backend> {
  return (await import('../networks/backend.ts')).startBackend();
}

export const tasks = {
  backend,
  storePhoto,
  renderView,
  writeMaskFiles,
  readMaskFile,
  readLabels,
  packageEntries,
  unpackEntry,
  exportPhoto,
  exportMask,
  exportOverlay,
  countMask,
  writeReport,
  writeBarePhoto,

  async loadModels(models: ModelSet): Promise<Backend> {
    await networksFor(models);
    return backend();
  },

  async hashFile(path: string): Promise<string> {
    return contentHash(await readPhotoFile(path));
  },

  /** `hash` is what the content should be: a result is never filed under another photo's identity. */
  async analyseFile(path: string, hash: string, models: ModelSet): Promise<Analysis & { capture: Capture }> {
    const bytes = await readPhotoFile(path);
    if (contentHash(bytes) !== hash) throw new Problem('The file has changed since it was first read.');
    const { analyse } = await import('../analysis/analyse.ts');
    const photo = await decodePhoto(bytes);
    return { ...(await analyse(photo, await networksFor(models))), capture: photo.capture };
  },
};

export type Tasks = typeof tasks;

export interface Request {
  task: keyof Tasks;
  args: unknown[];
}

export type Reply = { value: unknown } | { failure: string; isProblem: boolean };
