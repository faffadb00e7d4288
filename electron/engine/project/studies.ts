import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { LABEL_KINDS } from '../../../shared/provenance.ts';
import { METRICS, type StudyResult } from '../../../shared/studies.ts';
import { labelCountsSchema, leftOutSchema } from './reportSchema.ts';

const pair = z.tuple([z.number(), z.number()]);

const rowSchema = z.object({
  name: z.string(),
  note: z.string().nullable(),
  metrics: z.record(z.enum(METRICS), z.number().nullable()),
  intervals: z.record(z.enum(METRICS), pair.nullable()),
  mcNemar: z.number().nullable(),
  confusion: z.array(z.array(z.number())),
  questions: z.array(z.object({ name: z.string(), auc: z.number().nullable(), roc: z.array(pair) })),
});

const studySchema: z.ZodType<StudyResult> = z.object({
  method: z.string(),
  title: z.string(),
  madeAt: z.string(),
  settings: z.array(z.looseObject({ name: z.string(), value: z.number(), paper: z.number() })),
  labels: labelCountsSchema,
  rows: z.array(rowSchema),
  leftOut: leftOutSchema.optional(),
  provenance: z
    .object({
      madeAt: z.string(),
      models: z.object({ model: z.string(), version: z.number().nullable() }).nullable(),
      labels: z.partialRecord(z.enum(LABEL_KINDS), z.string()),
    })
    .optional(),
});

/** Each method keeps its latest result. */
export function saveStudy(db: Database, result: StudyResult): void {
  db.prepare('INSERT OR REPLACE INTO study VALUES (?, ?)').run(result.method, JSON.stringify(result));
}

export function studyOf(db: Database, method: string): StudyResult | null {
  const json = db.prepare<[string], string>('SELECT result FROM study WHERE method = ?').pluck().get(method);
  return json === undefined ? null : studySchema.parse(JSON.parse(json));
}
