// What a worker process can be asked to do. Anything that decodes a file or runs a network belongs here.
import type { Analysis, Segmentation } from '../analysis/observe.ts';
import { writeMaskFiles } from '../formats/maskImages.ts';
import { contentHash, decodePhoto, readPhotoFile, toSharp } from '../formats/photo.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import type { Networks } from '../networks/network.ts';
import { Problem } from '../problem.ts';
import {
  decodeOriginal,
  readOriginal,
  renderView,
  storePhoto,
  type StoredPhoto,
} from '../project/photoFiles.ts';
import { unpackArchive } from '../formats/archive.ts';
import { readCoco } from '../formats/cocoRead.ts';
import { plainTextAmong } from '../formats/plainText.ts';
import { readLabels } from '../formats/labels.ts';
import { readMaskFile } from '../formats/maskFile.ts';
import { countMask } from '../learning/maskScores.ts';
import { exportMask, exportOverlay, exportPhoto } from '../project/exportedPictures.ts';
import { packageEntries, photoForPackage, unpackEntry } from '../project/workPackage.ts';
import { previewDeidentified, writeDeidentified } from '../project/deidentifiedPhotos.ts';
import { asLogo, documentPdf, writeDocument } from '../project/reportFiles.ts';
import type { Capture } from '../formats/capture.ts';
import { compareDiseases, compareGrades, compareMasks, compareOwnLayers } from '../learning/comparison.ts';

import type { ReferenceFeatures } from '../learning/referenceFeatures.ts';
import type { ReferenceEye } from '../learning/referenceSet.ts';
import { refitHead } from '../learning/refit.ts';
import { scorecard } from '../learning/scorecard.ts';
import type { startTuning } from './train/tuningTasks.ts';
import { paintSamplePhotos } from './sample/paintPhotos.ts';
import { studyTasks } from './study/studyTasks.ts';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Filter } from '../../../shared/views.ts';
import { FILTERS } from '../imaging/filters.ts';
import type { Size } from '../../../shared/geometry.ts';
import { byKey, LESIONS, type LesionClass } from '../../../shared/layers.ts';
import { dice, type Mask } from '../../../shared/masks/mask.ts';
import { proposedMask } from '../../../shared/masks/proposal.ts';
import { shapesOf, type Measurable } from '../analysis/shapes.ts';
import { findDust, type CameraProfile } from '../imaging/dust.ts';
import { shadingOf, type Shading } from '../imaging/shading.ts';
import { cameraOf } from './cameraSample.ts';
import type { Cameras } from './folderCameras.ts';
import { packAnalysis } from '../project/observations.ts';

// TensorFlow takes seconds to load, so it is imported only by the tasks that need it.
const networks = (): Promise<typeof import('../networks/network.ts')> => import('../networks/network.ts');
const tuning = (): Promise<typeof import('./train/tuningTasks.ts')> => import('./train/tuningTasks.ts');
const networksFor = async (models: ModelSet): Promise<Networks> => (await networks()).loadNetworks(models);

type Profiled = StoredPhoto & { profile: CameraProfile | null };

async function analyse(
  bytes: Buffer,
  models: ModelSet,
  profileFor: (size: Size) => CameraProfile | null,
): Promise<Analysis & Size & { capture: Capture }> {
  const { observe } = await import('../analysis/observe.ts');
  // The last photo's pixels lie outside the heap, where the collector is slow to notice them.
  globalThis.gc?.();
  const photo = await decodePhoto(bytes);
  const { width, height, capture } = photo;
  return { ...(await observe(photo, await networksFor(models), profileFor(photo))), width, height, capture };
}

/** `hash` is what the content should be: a result is never filed under another photo's identity. */
async function analyseFile(
  path: string,
  hash: string,
  models: ModelSet,
  cameras: Cameras = {},
): ReturnType<typeof analyse> {
  const bytes = await readPhotoFile(path);
  if (contentHash(bytes) !== hash) throw new Problem('The file has changed since it was first read.');
  return analyse(bytes, models, (size) => cameras[cameraOf(size)] ?? null);
}

async function analyseStored(folder: string, photo: Profiled, models: ModelSet): Promise<Analysis> {
  return analyse(await readOriginal(folder, photo), models, () => photo.profile);
}

export const tasks = {
  ...studyTasks,
  backend: async () => (await (await import('../networks/backend.ts')).startBackend()).backend,
  quickCheck: async () => (await import('../networks/trial.ts')).quickCheck(),
  trial: async () => (await import('../networks/trial.ts')).trial(),
  analyseFile,
  analyseStored,
  analyseToKeep: async (...args: Parameters<typeof analyseStored>) =>
    packAnalysis(await analyseStored(...args)),
  storePhoto,
  renderView,
  writeMaskFiles,
  readMaskFile,
  paintSamplePhotos,
  plainTextAmong,
  readCoco,
  readLabels,
  unpackArchive,
  photoForPackage,
  packageEntries,
  unpackEntry,
  exportPhoto,
  exportMask,
  exportOverlay,
  countMask,
  documentPdf,
  writeDocument,
  asLogo,
  writeDeidentified,
  previewDeidentified,
  scorecard,
  refitHead,
  compareGrades,
  compareDiseases,
  compareMasks,
  compareOwnLayers,

  measureShapes: (folder: string, photo: StoredPhoto & Size, layers: Measurable[]) =>
    shapesOf(layers, photo, () => decodeOriginal(folder, photo)),
  measureFileShapes: (path: string, { layers, photo }: Segmentation) =>
    shapesOf(layers, photo, async () => decodePhoto(await readPhotoFile(path))),

  startTuning: async (...args: Parameters<typeof startTuning>) => (await tuning()).startTuning(...args),
  tuneSlice: async () => (await tuning()).tuneSlice(),
  finishTuning: async () => (await tuning()).finishTuning(),

  async referenceFeatures(
    models: ModelSet,
    half: ReferenceEye['half'],
    alarms: string[],
  ): Promise<ReferenceFeatures[]> {
    const { referenceFeatures } = await import('../learning/referenceFeatures.ts');
    return referenceFeatures(models.folders.grader, (await networksFor(models)).grader, half, alarms);
  },

  async photoFeatures(folder: string, photo: Profiled, models: ModelSet): Promise<Float32Array | null> {
    const { observeFeatures } = await import('../analysis/observe.ts');
    return observeFeatures(await decodeOriginal(folder, photo), await networksFor(models), photo.profile);
  },

  async overlapWithLesions(
    folder: string,
    photo: Profiled & Size,
    models: ModelSet,
    mask: Mask,
  ): Promise<Record<LesionClass, number>> {
    const { segmentation } = await analyseStored(folder, photo, models);
    return byKey(LESIONS, (kind) => {
      const map = segmentation?.layers.find(({ layer }) => layer === kind);
      return (map && dice(proposedMask(map, photo, map.threshold), mask)) ?? 0;
    });
  },

  findDust,
  shadingOfStored: async (folder: string, photo: StoredPhoto) =>
    shadingOf(await decodeOriginal(folder, photo)),
  async shadingOfFile(path: string): Promise<Size & { shading: Shading; capture: Capture }> {
    const photo = await decodePhoto(await readPhotoFile(path));
    return {
      width: photo.width,
      height: photo.height,
      capture: photo.capture,
      shading: await shadingOf(photo),
    };
  },

  async loadModels(models: ModelSet): Promise<void> {
    await networksFor(models);
  },

  /** The format follows the name of `to`. */
  async filterFile(filter: Filter, from: string, to: string): Promise<void> {
    const filtered = await FILTERS[filter](await decodePhoto(await readPhotoFile(from)));
    await mkdir(dirname(to), { recursive: true });
    // Left to itself, sharp makes a TIFF lossy.
    await (/\.tiff?$/i.test(to) ? toSharp(filtered).tiff({ compression: 'lzw' }) : toSharp(filtered)).toFile(
      to,
    );
  },
};

export type Tasks = typeof tasks;

export interface Request {
  task: keyof Tasks;
  args: unknown[];
}

export type Reply = { value: unknown } | { failure: string; isProblem: boolean };
