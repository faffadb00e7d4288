// What the networks saw in a photo. Predictions by sets that differ only in their heads share one observation.
import type { Database } from 'better-sqlite3';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import type { Lesion } from '../../../shared/findings.ts';
import type { Square } from '../../../shared/geometry.ts';
import type { Layer } from '../../../shared/layers.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Analysis, Observation } from '../analysis/observe.ts';
import { lesionsSchema, observationSchema, spotsSchema, squareSchema } from '../formats/analysisSchemas.ts';
import type { RemovedDust } from '../imaging/dust.ts';
import { Problem } from '../problem.ts';

export interface StoredObservation {
  id: number;
  observation: Observation;
}

export interface PredictedLayer {
  layer: Layer;
  size: number;
  square: Square;
  threshold: number;
  lesions: Lesion[];
}

/** An analysis as it is stored. */
export interface PackedAnalysis {
  observation: Observation;
  layers: (PredictedLayer & { deflated: Buffer })[];
}

/** Slow enough to belong in a worker. */
export function packAnalysis({ observation, segmentation }: Analysis): PackedAnalysis {
  if (!segmentation) return { observation, layers: [] };
  const layers = segmentation.layers.map(({ values, ...proposed }) => ({
    ...proposed,
    lesions: segmentation.lesions.filter(({ kind }) => kind === proposed.layer),
    deflated: deflateSync(values, { strategy: constants.Z_RLE }),
  }));
  return { observation, layers };
}

const OF_PREDICTION = 'observation_id = (SELECT observation_id FROM prediction WHERE id = ?)';

export function saveObservation(
  db: Database,
  photoId: number,
  networks: string,
  { observation, layers }: PackedAnalysis,
): StoredObservation {
  return db.transaction(() => {
    // Training analyses photos too, and may have stored this observation already.
    const known = observationOf(db, photoId, networks);
    if (known) return known;
    const { features, ...seen } = { features: null, ...observation };
    const { lastInsertRowid: id } = db
      .prepare('INSERT INTO observation (photo_id, networks, seen, features) VALUES (?, ?, ?, ?)')
      .run(photoId, networks, JSON.stringify(seen), features && Buffer.from(features.slice().buffer));
    const insert = db.prepare('INSERT INTO observed_layer VALUES (?, ?, ?, ?, ?, ?, ?)');
    for (const { layer, size, square, threshold, lesions, deflated } of layers)
      insert.run(id, layer, size, JSON.stringify(square), threshold, JSON.stringify(lesions), deflated);
    return { id: Number(id), observation };
  })();
}

export function observationOf(
  db: Database,
  photoId: number,
  networks: string,
): StoredObservation | undefined {
  const row = db
    .prepare<[number, string], { id: number; seen: string; features: Buffer | null }>(
      'SELECT id, seen, features FROM observation WHERE photo_id = ? AND networks = ?',
    )
    .get(photoId, networks);
  if (!row) return undefined;
  const features = row.features && { features: new Float32Array(new Uint8Array(row.features).buffer) };
  return { id: row.id, observation: observationSchema.parse({ ...JSON.parse(row.seen), ...features }) };
}

export function predictedLayers(db: Database, predictionId: number): PredictedLayer[] {
  type Row = Omit<PredictedLayer, 'square' | 'lesions'> & Record<'square' | 'lesions', string>;
  return db
    .prepare<[number], Row>(
      `SELECT layer, size, square, threshold, lesions FROM observed_layer WHERE ${OF_PREDICTION}`,
    )
    .all(predictionId)
    .map((row) => ({
      ...row,
      square: squareSchema.parse(JSON.parse(row.square)),
      lesions: lesionsSchema.parse(JSON.parse(row.lesions)),
    }));
}

export function dustSpots(db: Database, predictionId: number): RemovedDust['spots'] {
  const spots = db
    .prepare<[number], string | null>(
      "SELECT seen -> '$.dust.spots' FROM observation WHERE id = (SELECT observation_id FROM prediction WHERE id = ?)",
    )
    .pluck()
    .get(predictionId);
  return spotsSchema.parse(JSON.parse(spots ?? '[]'));
}

/** The map is still deflated, which is how a browser takes it. */
export function storedMap(
  db: Database,
  predictionId: number,
  layer: string,
): Omit<PredictedLayer, 'lesions' | 'layer'> & { deflated: Buffer } {
  const row = db
    .prepare<[number, string], { size: number; square: string; threshold: number; deflated: Buffer }>(
      `SELECT size, square, threshold, probabilities AS deflated FROM observed_layer WHERE ${OF_PREDICTION} AND layer = ?`,
    )
    .get(predictionId, layer);
  if (!row) throw new Problem('The model proposed no such layer.');
  return { ...row, square: squareSchema.parse(JSON.parse(row.square)) };
}

export function loadMap(
  db: Database,
  predictionId: number,
  layer: Layer,
): ProbabilityMap & { threshold: number } {
  const { deflated, ...rest } = storedMap(db, predictionId, layer);
  return { ...rest, values: inflateSync(deflated) };
}
