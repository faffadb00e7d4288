import type { Database } from 'better-sqlite3';
import type { Findings } from '../../../shared/findings.ts';
import type { Size } from '../../../shared/geometry.ts';
import { standingReads, type StandingRead } from '../../../shared/reads.ts';
import { readsOf } from './reads.ts';
import type { LayerHead } from '../../../shared/annotation/truth.ts';
import { layerHeads } from './layers.ts';

export interface WorklistEntry extends Size {
  id: number;
  name: string;
  /** By the current models if they have seen the photo, else by the latest that did. */
  prediction: { id: number; model: string; findings: Findings } | null;
  /** Why the last attempt at analysis failed. */
  failure: string | null;
  reads: StandingRead[];
  layers: LayerHead[];
}

type Row = Omit<WorklistEntry, 'prediction' | 'reads' | 'layers'> & {
  predictionId: number | null;
  model: string;
  findings: string;
};

/** Every photo, or only the one with the given id. */
export function worklist(db: Database, model: string, id?: number): WorklistEntry[] {
  return db
    .prepare<{ model: string; id?: number }, Row>(
      `SELECT photo.id, name, width, height, failure, prediction.id AS predictionId, model, findings
       FROM photo LEFT JOIN prediction ON prediction.id =
         (SELECT id FROM prediction WHERE photo_id = photo.id ORDER BY model = :model DESC, id DESC LIMIT 1)
       ${id === undefined ? 'ORDER BY photo.id' : 'WHERE photo.id = :id'}`,
    )
    .all({ model, id })
    .map(({ predictionId, model, findings, ...photo }) => ({
      ...photo,
      prediction:
        predictionId === null
          ? null
          : { id: predictionId, model, findings: JSON.parse(findings) as Findings },
      reads: standingReads(readsOf(db, photo.id)),
      layers: layerHeads(db, photo.id),
    }));
}
