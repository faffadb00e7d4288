// A project from a camera on which the bundled model misses disease. Its photos are stand-ins; their features are
// real eyes', with noise, and moved so that every chance of disease comes out too low.
import { range, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { readFileSync } from 'node:fs';
import { contentHash } from '../../electron/engine/formats/photo.ts';
import { importFiles } from '../../electron/engine/jobs/import/importFiles.ts';
import { WorkerProcess } from '../../electron/engine/jobs/workerProcess.ts';
import { BUNDLED_MODELS, SAMPLE_PHOTO } from '../../electron/engine/locations.ts';
import { withMeasures } from '../../electron/engine/networks/features.ts';
import { answersOf } from '../../electron/engine/networks/heads.ts';
import { readModelSet } from '../../electron/engine/networks/modelSet.ts';
import { packAnalysis, saveObservation } from '../../electron/engine/project/observations.ts';
import { allPhotos } from '../../electron/engine/project/photos.ts';
import { savePrediction } from '../../electron/engine/project/predictions.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import type { Scratch } from './files.ts';
import { photo } from './projects.ts';
import type { Segmentation } from '../../electron/engine/analysis/observe.ts';
import { BUILT_IN_LAYERS } from '../../shared/layers.ts';

export const bundled = readModelSet(BUNDLED_MODELS);

const direction = withMeasures(bundled.heads.grade.inputs, bundled.heads.grade.rows[1]).subarray(0, -1);
const shift = -7 / sum(direction, (weight) => weight * weight);
const moved = (features: Float32Array) => features.map((value, j) => value + shift * direction[j]);
const answers = (features: Float32Array) => answersOf(bundled.heads.grade, features);

async function realEyes() {
  using worker = new WorkerProcess();
  const hash = contentHash(readFileSync(SAMPLE_PHOTO));
  const { observation } = await worker.run('analyseFile', SAMPLE_PHOTO, hash, bundled);
  if (!('features' in observation)) throw new Error('The sample shows no retina.');
  const ill = await worker.run('referenceFeatures', bundled, 'rehearsed', ['referable']);
  const missed = ill
    .map(({ features }) => features)
    .filter(
      (features) => answers(features)[1] > 0.5 && Math.max(...answers(moved(features)).slice(1)) < 0.12,
    );
  return { healthy: observation, ill: missed };
}

function withDots(count: number): Segmentation {
  const map = { values: new Uint8Array(4), size: 2, square: { left: 0, top: 0, side: 48 } };
  const lesions = range(count).map((x) => ({
    kind: 'MA' as const,
    confidence: 0.9,
    area: 1,
    centre: { x, y: 9 },
    box: { x, y: 9, width: 1, height: 1 },
  }));
  return {
    photo: { width: 64, height: 48 },
    layers: BUILT_IN_LAYERS.map((layer) => ({ ...map, layer, threshold: 0.5 })),
    lesions,
  };
}

let eyes: ReturnType<typeof realEyes> | undefined;

/** Odd photos are of diseased eyes. `row` gives each one's cells after its name, or null to leave it unlabelled. */
export async function unseenCamera(
  folder: Scratch,
  name: string,
  count: number,
  header: string,
  row: (n: number) => string | null,
  picture: (n: number) => Promise<Buffer> = photo,
) {
  const { healthy, ill } = await (eyes ??= realEyes());
  const noise = randomNormal.source(randomLcg(0.3))(1, 0.12);
  const names = range(count).map((n) => `${String(n).padStart(3, '0')}.png`);
  for (const [n, file] of names.entries()) folder.write(`${name}-in/${file}`, await picture(n));
  const rows = names.flatMap((file, n) => (row(n) === null ? [] : `${file},${row(n) ?? ''}\n`));
  if (rows.length > 0) folder.write(`${name}-in/labels.csv`, `file,${header}\n${rows.join('')}`);

  using project = openProject(folder.path(name), { create: true });
  using worker = new WorkerProcess();
  const before = allPhotos(project.db).length;
  await importFiles({ project, worker }, [folder.path(`${name}-in`)]);
  const ids = allPhotos(project.db)
    .slice(before)
    .map(({ id }) => id);
  project.db.transaction(() => {
    for (const n of range(count)) {
      const features = moved(
        (n % 2 ? ill[n % ill.length] : healthy.features).map((value) => value * noise()),
      );
      const analysis = {
        observation: { ...healthy, features },
        segmentation: withDots(n % 2 ? 5 + (n % 3) : 0),
      };
      savePrediction(
        project.db,
        ids[n],
        bundled,
        saveObservation(project.db, ids[n], bundled.networks, packAnalysis(analysis)),
      );
    }
  })();
  return project.folder;
}

export const trueGrade = (n: number) => String(n % 2 ? 2 : 0);
