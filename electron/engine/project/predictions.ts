import type { Database } from 'better-sqlite3';
import type { Findings } from '../../../shared/findings.ts';
import { judge } from '../analysis/judge.ts';
import { findingsSchema } from '../formats/analysisSchemas.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import type { StoredObservation } from './observations.ts';

export interface Prediction {
  id: number;
  model: string;
  findings: Findings;
}

export function savePrediction(
  db: Database,
  photoId: number,
  { version, heads }: ModelSet,
  { id, observation }: StoredObservation,
): void {
  db.transaction(() => {
    db.prepare('UPDATE photo SET failure = NULL WHERE id = ?').run(photoId);
    db.prepare(
      `INSERT INTO prediction (photo_id, model, made_at, observation_id, findings) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO NOTHING`,
    ).run(photoId, version, new Date().toISOString(), id, JSON.stringify(judge(observation, heads)));
  })();
}

/** A failure is not a prediction, so the next run tries the photo again. */
export function saveFailure(db: Database, photoId: number, reason: string): void {
  db.prepare('UPDATE photo SET failure = ? WHERE id = ?').run(reason, photoId);
}

/** A row for each of these photos that is in the project. */
export function analysisFailures(
  db: Database,
  ids: readonly number[],
): { id: number; failure: string | null }[] {
  return db
    .prepare<[string], { id: number; failure: string | null }>(
      'SELECT id, failure FROM photo WHERE id IN (SELECT value FROM json_each(?))',
    )
    .all(JSON.stringify(ids));
}

/** Photos with ids above `after` that lack this model's prediction, oldest first. `seen` is 1 if other models analysed one. */
export function photosAwaiting(db: Database, model: string, after = 0): { id: number; seen: number }[] {
  return db
    .prepare<[number, string], { id: number; seen: number }>(
      `SELECT id, EXISTS (SELECT 1 FROM prediction WHERE photo_id = photo.id) AS seen FROM photo
       WHERE id > ? AND NOT EXISTS (SELECT 1 FROM prediction WHERE photo_id = photo.id AND model = ?) ORDER BY id`,
    )
    .all(after, model);
}

function find(db: Database, rest: string, ...values: (string | number)[]): Prediction | null {
  const row = db
    .prepare<unknown[], Omit<Prediction, 'findings'> & { findings: string }>(
      `SELECT id, model, findings FROM prediction WHERE ${rest}`,
    )
    .get(...values);
  return row ? { ...row, findings: findingsSchema.parse(JSON.parse(row.findings)) } : null;
}

export function predictionOf(db: Database, photoId: number, model: string): Prediction | null {
  return find(db, 'photo_id = ? AND model = ?', photoId, model);
}

export function predictionById(db: Database, id: number): Prediction | null {
  return find(db, 'id = ?', id);
}

/** The prediction by the models in use if there is one, else the latest. */
export function shownPrediction(db: Database, photoId: number): Prediction | null {
  return find(
    db,
    'photo_id = ? ORDER BY model IN (SELECT model FROM model_in_use) DESC, id DESC LIMIT 1',
    photoId,
  );
}

export function photoOfPrediction(db: Database, id: number): number | undefined {
  return db.prepare<[number], number>('SELECT photo_id FROM prediction WHERE id = ?').pluck().get(id);
}
