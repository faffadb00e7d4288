// The worker's side of running a published method.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { writeWhole } from '../../formats/atomicFiles.ts';
import { toSharp } from '../../formats/photo.ts';
import { fitted } from '../../imaging/grey.ts';
import { scaler } from '../../learning/classifiers/classifier.ts';
import { spreadDiseases } from '../../learning/classifiers/propagation.ts';
import type { Answers } from '../../learning/questions.ts';
import type { Features } from '../../methods/grml.ts';
import type { Method, Outcome, Sample, Source, Study } from '../../methods/method.ts';
import { scoreOutcomes } from '../../methods/scores.ts';
import { loadMethod, type MethodName } from '../../methods/table.ts';

import { decodeOriginal, type StoredPhoto } from '../../project/photoFiles.ts';

type Settings = Record<string, number>;

let running: ReturnType<Method['learn']> | undefined;

// Imported late, as everywhere in the worker: TensorFlow takes seconds to load.
const startBackend = async (): Promise<unknown> => (await import('../../networks/backend.ts')).startBackend();
const load = async (path: string): Promise<unknown> => deserialize(await readFile(path));

export const studyTasks = {
  scoreOutcomes,

  async describeMethod(name: MethodName): Promise<Pick<Method, 'classOf' | 'settings' | 'needsAnalysis'>> {
    const { classOf, settings, needsAnalysis } = await loadMethod(name);
    return { classOf, settings, needsAnalysis };
  },

  /** Leaves the photo's features at `path`. Those that come from analysis are quick, and are never reused. */
  async cacheFeatures(
    name: MethodName,
    settings: Settings,
    folder: string,
    photo: StoredPhoto,
    seen: Source['seen'],
    path: string,
  ): Promise<void> {
    if (!seen && existsSync(path)) return;
    const features = await (
      await loadMethod(name)
    ).features({ open: () => decodeOriginal(folder, photo), seen }, settings);
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, serialize(features));
  },

  /** Features are given by their paths. */
  async startStudy(name: MethodName, settings: Settings, study: Study<string>): Promise<void> {
    await startBackend();
    async function loaded(samples: Sample<string>[]): Promise<Sample<unknown>[]> {
      const all = [];
      for (const sample of samples) all.push({ ...sample, features: await load(sample.features) });
      return all;
    }
    const test = [];
    for (const path of study.test) test.push(await load(path));
    running = (await loadMethod(name)).learn(
      { training: await loaded(study.training), validation: await loaded(study.validation), test },
      settings,
    );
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
    const [ready, papers]: [Float32Array[], Features[]] = [[], []];
    for (const photo of photos) {
      if (typeof photo === 'string') papers.push((await load(photo)) as Features);
      else ready.push(photo);
    }
    if (papers.length === 0) return spreadDiseases(ready.map(scaler(ready, 'standard')), answers);
    await startBackend();
    const { featureSets } = await import('../../methods/grml.ts');
    return spreadDiseases((await featureSets(papers, papers.length)).both, answers);
  },
};
