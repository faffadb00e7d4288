import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { USUAL_DESIGN, type StudyDesign } from '../../../shared/annotation/study.ts';
import { LAYER_CODE } from '../../../shared/ownLayers.ts';

export const designSchema = z.object({
  blindToModel: z.boolean(),
  blindToOthers: z.boolean(),
  layers: z.array(z.string().regex(LAYER_CODE)).min(1, 'Choose at least one layer to draw.'),
  smallestDispute: z.number().min(0).max(1, 'Give at most one disc diameter.'),
  scales: z.record(z.string(), z.number().positive('A scale must be above 0.').max(1000).nullish()),
}) satisfies z.ZodType<StudyDesign>;

export function designOf(db: Database): StudyDesign {
  const json = db.prepare<[], string>('SELECT json FROM study_design').pluck().get();
  return json === undefined ? USUAL_DESIGN : designSchema.parse(JSON.parse(json));
}

export function saveDesign(db: Database, design: StudyDesign): void {
  db.prepare('INSERT OR REPLACE INTO study_design VALUES (1, ?)').run(JSON.stringify(design));
}
