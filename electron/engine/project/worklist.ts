import type { Database } from 'better-sqlite3';

import type { Size } from '../../../shared/geometry.ts';
import { standingReads, type StandingRead } from '../../../shared/reads.ts';
import { readsOf } from './reads.ts';
import type { LayerHead } from '../../../shared/annotation/truth.ts';
import { layerHeads } from './layers.ts';
import { shownPrediction, type Prediction } from './predictions.ts';

export interface WorklistEntry extends Size {
  id: number;
  name: string;
  prediction: Prediction | null;
  /** Why the last attempt at analysis failed. */
  failure: string | null;
  reads: StandingRead[];
  layers: LayerHead[];
}

type Row = Omit<WorklistEntry, 'prediction' | 'reads' | 'layers'>;

/** Every photo, or only the one with the given id. */
export function worklist(db: Database, id?: number): WorklistEntry[] {
  return db
    .prepare<{ id?: number }, Row>(
      `SELECT id, name, width, height, failure FROM photo ${id === undefined ? 'ORDER BY id' : 'WHERE id = :id'}`,
    )
    .all({ id })
    .map((photo) => ({
      ...photo,
      prediction: shownPrediction(db, photo.id),
      reads: standingReads(readsOf(db, photo.id)),
      layers: layerHeads(db, photo.id),
    }));
}
