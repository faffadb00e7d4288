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

/** A photo that has been erased is left out. */
export function entriesOf(db: Database, ids: readonly number[]): WorklistEntry[] {
  return db
    .prepare<[string], Row>(
      'SELECT id, name, width, height, failure FROM photo WHERE id IN (SELECT value FROM json_each(?))',
    )
    .all(JSON.stringify(ids))
    .map((photo) => ({
      ...photo,
      prediction: shownPrediction(db, photo.id),
      reads: standingReads(readsOf(db, photo.id)),
      layers: layerHeads(db, photo.id),
    }));
}
