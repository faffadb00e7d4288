// A project's measurements: of the masks in force or, where there is none, of the model's.
import type { Database } from 'better-sqlite3';
import { setImmediate } from 'node:timers/promises';
import { maskDecision } from '../../../shared/decisions/masks.ts';
import type { Layer } from '../../../shared/layers.ts';
import {
  measureLayer,
  measurePhoto,
  MODEL_SOURCE,
  type Drawn,
  type LayerMeasures,
  type PhotoMeasures,
  type Shapes,
} from '../../../shared/measurements/photo.ts';
import { landmarksIn } from '../../../shared/screening/fields.ts';
import type { Measurable } from '../analysis/shapes.ts';
import { finalLandmark, landmarksOf } from '../project/landmarks.ts';
import { layerHeads, revisionsOf, stateAfter } from '../project/layers.ts';
import { storedShapes, storeShapes } from '../project/measuredShapes.ts';
import { loadMap, predictedLayers } from '../project/observations.ts';
import { layerTableOf } from '../project/ownLayers.ts';
import { cameraOfPhoto } from '../project/photoOrigins.ts';
import { allPhotos, type PhotoRecord } from '../project/photos.ts';
import { designOf } from '../project/studyDesign.ts';
import { fieldOf } from '../project/visits.ts';
import type { JobContext } from './job.ts';

export interface Measured extends PhotoMeasures {
  foveaSource: string | null;
  /** Each person's own masks, approved or not. */
  byAnnotator: (LayerMeasures & { approved: boolean })[];
}

interface Source extends Pick<Drawn, 'layer' | 'source'> {
  /** Changes with the pixels. */
  key: string;
  load: () => Measurable;
}

function sourcesOf(
  db: Database,
  photo: PhotoRecord,
): { chosen: Source[]; people: (Source & { approved: boolean })[] } {
  const heads = layerHeads(db, photo.id);
  const prediction = fieldOf(db, photo.id)?.prediction;
  const proposed = prediction ? predictedLayers(db, prediction.id).map(({ layer }) => layer) : [];
  const drawn = (head: (typeof heads)[number]): Source & { approved: boolean } => ({
    layer: head.layer,
    // A person may be called that too.
    source: head.annotator.toLowerCase() === MODEL_SOURCE ? `${head.annotator} (a person)` : head.annotator,
    approved: head.approved,
    key: `${head.layer} ${head.digest}`,
    load: () => ({ layer: head.layer, mask: stateAfter(revisionsOf(db, photo, head)).mask }),
  });
  const chosen = Object.keys(layerTableOf(db)).flatMap((layer: Layer): Source[] => {
    const { inForce } = maskDecision(heads, layer);
    if (inForce) return [drawn(inForce)];
    if (!prediction || !proposed.includes(layer)) return [];
    return [
      {
        layer,
        source: MODEL_SOURCE,
        key: `${layer} prediction ${prediction.id}`,
        load: () => ({ layer, ...loadMap(db, prediction.id, layer) }),
      },
    ];
  });
  return { chosen, people: heads.filter(({ role, worked }) => worked && role !== 'consensus').map(drawn) };
}

/** Null until every mask of the photo has been measured. */
export function storedMeasures(
  db: Database,
  photo: PhotoRecord,
  shapes = storedShapes(db, photo.id),
): Measured | null {
  const { chosen, people } = sourcesOf(db, photo);
  if ([...chosen, ...people].some(({ key }) => !shapes.has(key))) return null;
  const withShapes = ({ layer, source, key }: Source): Drawn => ({
    layer,
    source,
    patches: [],
    vessels: null,
    ...shapes.get(key),
  });
  const field = fieldOf(db, photo.id);
  const marked = finalLandmark(landmarksOf(db, photo.id), 'fovea');
  const fovea = marked ?? landmarksIn(field?.prediction?.findings ?? null).fovea;
  const table = layerTableOf(db);
  const micronsPerPixel = designOf(db).scales[cameraOfPhoto(db, photo.id)] ?? null;
  const measures = measurePhoto(chosen.map(withShapes), table, {
    fovea,
    eye: field?.statedEye ?? null,
    micronsPerPixel,
  });
  return {
    ...measures,
    foveaSource: fovea && (marked ? 'person' : MODEL_SOURCE),
    byAnnotator: people.map((each) => ({
      ...measureLayer(withShapes(each), table, measures),
      approved: each.approved,
    })),
  };
}

export async function measuresOf(
  { project: { db, folder }, worker, signal }: JobContext,
  photo: PhotoRecord,
): Promise<Measured> {
  // Again if a mask has changed meanwhile.
  for (;;) {
    const stored = storedShapes(db, photo.id);
    const measured = storedMeasures(db, photo, stored);
    if (measured) return measured;
    const { chosen, people } = sourcesOf(db, photo);
    const wanted = new Map([...chosen, ...people].map((source) => [source.key, source]));
    const missing = [...wanted.values()].filter(({ key }) => !stored.has(key));
    const fresh = await worker.run(
      'measureShapes',
      folder,
      photo,
      missing.map(({ load }) => load()),
    );
    signal?.throwIfAborted();
    const all = new Map<string, Shapes>([...stored].filter(([key]) => wanted.has(key)));
    for (const [i, { key }] of missing.entries()) all.set(key, fresh[i]);
    storeShapes(db, photo.id, all);
  }
}

export async function measureProject(job: JobContext): Promise<void> {
  const photos = allPhotos(job.project.db);
  for (const [done, photo] of photos.entries()) {
    job.onProgress?.(done, photos.length);
    await setImmediate();
    job.signal?.throwIfAborted();
    await measuresOf(job, photo);
  }
}
