// The worker's side of running a published method.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { MethodName, ResearchGrade } from '../../../../shared/methods.ts';
import type { Eye } from '../../../../shared/screening/eye.ts';
import { writeWhole } from '../../formats/atomicFiles.ts';
import { decodePhoto, readPhotoFile, toSharp } from '../../formats/photo.ts';
import { fitted } from '../../imaging/grey.ts';
import { scaler } from '../../learning/classifiers/classifier.ts';
import { spreadDiseases } from '../../learning/classifiers/propagation.ts';
import type { Answers } from '../../learning/questions.ts';
import type { Features } from '../../methods/grmlFeatures.ts';
import type { Described, Files, Method, Outcome, Study } from '../../methods/method.ts';
import type { ResearchClassifier } from '../../methods/researchClassifier.ts';
import { scoreOutcomes } from '../../methods/scores.ts';
import { loadMethod } from '../../methods/table.ts';
import { readMethod, readMethodFolder, type TrainedMethod } from '../../methods/trainedMethod.ts';
import { decodeOriginal, type StoredPhoto } from '../../project/photoFiles.ts';

type Settings = Record<string, number>;

let running: ReturnType<Method['learn']> | undefined;

// Imported late, as everywhere in the worker: TensorFlow takes seconds to load.
const startBackend = async (): Promise<unknown> => (await import('../../networks/backend.ts')).startBackend();
const load = async (path: string): Promise<unknown> => deserialize(await readFile(path));

const graderFor = async (trained: TrainedMethod): Promise<ResearchClassifier> =>
  (await import('../../methods/researchClassifier.ts')).researchClassifier(trained);

/** A worker of `analyze` is only ever given one folder. */
let folderGrader: Promise<ResearchClassifier> | undefined;
const graderIn = (folder: string): Promise<ResearchClassifier> =>
  (folderGrader ??= graderFor(readMethodFolder(folder)));

/** Reads the features that a study gives by their paths. */
export async function withFeatures({ training, validation, test }: Study<string>): Promise<Study<unknown>> {
  async function loaded<T extends Described<string>>(
    photos: T[],
  ): Promise<(Omit<T, 'features'> & { features: unknown })[]> {
    const all = [];
    for (const photo of photos) all.push({ ...photo, features: await load(photo.features) });
    return all;
  }
  return { training: await loaded(training), validation: await loaded(validation), test: await loaded(test) };
}

export const studyTasks = {
  scoreOutcomes,

  async describeMethod(name: MethodName): Promise<Pick<Method, 'settings' | 'needsAnalysis' | 'revision'>> {
    const { settings, needsAnalysis, revision } = await loadMethod(name);
    return { settings, needsAnalysis, revision };
  },

  /** Leaves the photo's features at `path`. */
  async cacheFeatures(
    name: MethodName,
    settings: Settings,
    folder: string,
    photo: StoredPhoto,
    path: string,
  ): Promise<void> {
    if (existsSync(path)) return;
    const features = await (await loadMethod(name)).features(await decodeOriginal(folder, photo), settings);
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, serialize(features));
  },

  async startStudy(name: MethodName, settings: Settings, study: Study<string>): Promise<void> {
    await startBackend();
    running = (await loadMethod(name)).learn(await withFeatures(study), settings);
  },

  async gradeStoredByMethod(
    files: Files,
    folder: string,
    photo: StoredPhoto,
    eye: Eye | null,
  ): Promise<ResearchGrade> {
    using grader = await graderFor(readMethod((name) => files[name], "The project's copy"));
    return await grader.grade(await decodeOriginal(folder, photo), eye);
  },

  async loadMethodFolder(folder: string): Promise<void> {
    await graderIn(folder);
  },

  async gradeFileByMethod(folder: string, path: string, eye: Eye | null): Promise<ResearchGrade> {
    return (await graderIn(folder)).grade(await decodePhoto(await readPhotoFile(path)), eye);
  },

  async continueStudy(): Promise<Outcome | 'working' | 'done'> {
    if (!running) throw new Error('The worker process stopped during the study.');
    const next = await running.next();
    return next.done ? 'done' : (next.value ?? 'working');
  },

  async methodStages(
    name: MethodName,
    folder: string,
    photo: StoredPhoto,
  ): Promise<{ name: string; jpeg: string }[]> {
    const stages = await (await loadMethod(name)).stages(await decodeOriginal(folder, photo));
    return Promise.all(
      Object.entries(stages).map(async ([name, picture]) => {
        const jpeg = await toSharp(await fitted(picture, { width: 720, height: 720 }))
          .jpeg({ quality: 92 })
          .toBuffer();
        return { name, jpeg: jpeg.toString('base64') };
      }),
    );
  },

  /** Each photo is the network's features, or the path of the paper's. The first ones have the `answers`. */
  async spreadDiseases(photos: (Float32Array | string)[], answers: Answers[]): Promise<number[][]> {
    const ready: Float32Array[] = [];
    const papers: Features[] = [];
    for (const photo of photos) {
      if (typeof photo === 'string') papers.push((await load(photo)) as Features);
      else ready.push(photo);
    }
    if (papers.length === 0) return spreadDiseases(ready.map(scaler(ready, 'standard')), answers);
    await startBackend();
    const { coded } = await import('../../methods/grmlFeatures.ts');
    return spreadDiseases((await coded(papers, papers.length)).rows, answers);
  },
};
