import type { Database } from 'better-sqlite3';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Findings, Lesion } from '../../../shared/findings.ts';
import type { Square } from '../../../shared/geometry.ts';
import { LAYERS, type Layer } from '../../../shared/layers.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Analysis } from '../analysis/analyse.ts';
import { Problem } from '../problem.ts';

export interface PredictedLayer {
  layer: Layer;
  size: number;
  square: Square;
  threshold: number;
  lesions: Lesion[];
}

export function savePrediction(db: Database, photoId: number, model: string, analysis: Analysis): void {
  const { findings, segmentation } = analysis;
  db.transaction(() => {
    db.prepare('UPDATE photo SET failure = NULL WHERE id = ?').run(photoId);
    const { lastInsertRowid: id } = db
      .prepare('INSERT INTO prediction (photo_id, model, made_at, findings) VALUES (?, ?, ?, ?)')
      .run(photoId, model, new Date().toISOString(), JSON.stringify(findings));
    if (!segmentation) return;
    const insert = db.prepare('INSERT INTO prediction_layer VALUES (?, ?, ?, ?, ?, ?, ?)');
    for (const layer of LAYERS) {
      const { values, size, square } = segmentation.maps[layer];
      const lesions = JSON.stringify(segmentation.lesions.filter((lesion) => lesion.kind === layer));
      const threshold = segmentation.thresholds[layer];
      insert.run(
        id,
        layer,
        size,
        JSON.stringify(square),
        threshold,
        lesions,
        deflateSync(values, { level: 3 }),
      );
    }
  })();
}

/** A failure is not a prediction, so the next run tries the photo again. */
export function saveFailure(db: Database, photoId: number, reason: string): void {
  db.prepare('UPDATE photo SET failure = ? WHERE id = ?').run(reason, photoId);
}

export function photosAwaiting(db: Database, model: string): number[] {
  return db
    .prepare<[string], number>(
      `SELECT id FROM photo
       WHERE NOT EXISTS (SELECT 1 FROM prediction WHERE photo_id = photo.id AND model = ?) ORDER BY id`,
    )
    .pluck()
    .all(model);
}

export function predictionOf(
  db: Database,
  photoId: number,
  model: string,
): { id: number; findings: Findings } | undefined {
  const row = db
    .prepare<[number, string], { id: number; findings: string }>(
      'SELECT id, findings FROM prediction WHERE photo_id = ? AND model = ?',
    )
    .get(photoId, model);
  return row && { id: row.id, findings: JSON.parse(row.findings) as Findings };
}

export function predictedLayers(db: Database, predictionId: number): PredictedLayer[] {
  type Row = Omit<PredictedLayer, 'square' | 'lesions'> & Record<'square' | 'lesions', string>;
  return db
    .prepare<[number], Row>(
      'SELECT layer, size, square, threshold, lesions FROM prediction_layer WHERE prediction_id = ?',
    )
    .all(predictionId)
    .map((row) => ({
      ...row,
      square: JSON.parse(row.square) as Square,
      lesions: JSON.parse(row.lesions) as Lesion[],
    }));
}

/** The map is still deflated, which is how a browser takes it. */
export function storedMap(
  db: Database,
  predictionId: number,
  layer: string,
): Omit<PredictedLayer, 'lesions' | 'layer'> & { deflated: Buffer } {
  const row = db
    .prepare<[number, string], { size: number; square: string; threshold: number; deflated: Buffer }>(
      'SELECT size, square, threshold, probabilities AS deflated FROM prediction_layer WHERE prediction_id = ? AND layer = ?',
    )
    .get(predictionId, layer);
  if (!row) throw new Problem('The model proposed no such layer.');
  return { ...row, square: JSON.parse(row.square) as Square };
}

export function loadMap(
  db: Database,
  predictionId: number,
  layer: Layer,
): ProbabilityMap & { threshold: number } {
  const { deflated, ...rest } = storedMap(db, predictionId, layer);
  return { ...rest, values: inflateSync(deflated) };
}
