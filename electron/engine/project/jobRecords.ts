import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { APPROVALS, VOTE_METHODS } from '../../../shared/annotation/vote.ts';
import { EXPORT_FORMATS, type ExportChoices } from '../../../shared/exports.ts';
import { METHOD_NAMES } from '../../../shared/methods.ts';
import { codesOf } from '../../../shared/words.ts';
import { trainingRequestSchema } from './reportSchema.ts';
import { tableChoicesSchema } from './tableChoices.ts';

export interface ExportRequest extends ExportChoices {
  out: string;
  /** Who is recorded as having sent any letters. */
  actor?: string;
}

const ids = z.array(z.int().positive()).optional();
const flag = z.boolean().optional();

export const exportChoicesSchema = z.object({
  format: z.enum(EXPORT_FORMATS),
  partial: flag,
  deidentify: flag,
  keepMetadata: flag,
  annotator: z.string().optional(),
  photoIds: ids,
  passedIds: ids,
}) satisfies z.ZodType<ExportChoices>;

export const consensusSchema = z.object({
  method: z.enum(codesOf(VOTE_METHODS)),
  approve: z.enum(APPROVALS),
});

const train = { kind: z.literal('train'), actor: z.string() };

const requestSchema = z.union([
  z.object({ kind: z.literal('analyse') }),
  z.object({ kind: z.literal('evaluate') }),
  z.object({ kind: z.literal('check') }),
  z.object({ kind: z.literal('sample') }),
  z.object({ kind: z.literal('measure') }),
  consensusSchema.extend({ kind: z.literal('consensus') }),
  z.object({ kind: z.literal('backup'), out: z.string() }),
  z.object({
    kind: z.literal('study'),
    method: z.enum(METHOD_NAMES),
    asInPaper: flag,
    settings: z.record(z.string(), z.number()).optional(),
  }),
  z.object({ kind: z.literal('spread'), features: z.enum(['network', 'paper']) }),
  trainingRequestSchema.extend(train),
  z.object({ ...train, target: z.literal('refit'), minutes: z.number() }),
  exportChoicesSchema.extend({ kind: z.literal('export'), out: z.string(), actor: z.string().optional() }),
  z.object({
    kind: z.literal('import'),
    paths: z.array(z.string()),
    /** The paths are uploads, which are deleted once they are in. */
    staged: flag,
    base: z.string().optional(),
    tables: z.array(z.object({ name: z.string(), choices: tableChoicesSchema })).optional(),
  }),
]);

export type JobRequest = z.infer<typeof requestSchema>;

export type JobEnd = 'done' | 'cancelled' | 'failed';

export interface JobRecord {
  id: number;
  request: JobRequest;
}

export function addJob(db: Database, request: JobRequest): JobRecord {
  const { lastInsertRowid } = db
    .prepare(`INSERT INTO job (request, state) VALUES (?, 'open')`)
    .run(JSON.stringify(request));
  return { id: Number(lastInsertRowid), request };
}

export function endJob(db: Database, id: number, state: JobEnd): void {
  db.prepare('UPDATE job SET state = ? WHERE id = ?').run(state, id);
}

/** Jobs that were waiting or running when the project was last closed, or the engine died. */
export function openJobs(db: Database): JobRecord[] {
  return db
    .prepare<[], { id: number; request: string }>(
      `SELECT id, request FROM job WHERE state = 'open' ORDER BY id`,
    )
    .all()
    .map(({ id, request }) => ({ id, request: requestSchema.parse(JSON.parse(request)) }));
}
