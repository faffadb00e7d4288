import type { Database } from 'better-sqlite3';
import type { ExportChoices } from '../../../shared/exports.ts';
import type { TableChoices } from '../../../shared/tables.ts';
import type { TrainingRequest } from '../../../shared/training.ts';
import type { StudyRequest } from '../jobs/study/runStudy.ts';

export interface ExportRequest extends ExportChoices {
  out: string;
}

export type JobRequest =
  | { kind: 'analyse' }
  | { kind: 'evaluate' }
  | { kind: 'check' }
  | { kind: 'backup'; out: string }
  | ({ kind: 'study' } & StudyRequest)
  | { kind: 'spread'; features: 'network' | 'paper' }
  | ({ kind: 'train'; actor: string } & TrainingRequest)
  | { kind: 'train'; actor: string; target: 'refit'; minutes: number }
  | ({ kind: 'export' } & ExportRequest)
  /** `staged` paths are uploads, which are deleted once they are in. */
  | {
      kind: 'import';
      paths: string[];
      staged?: boolean;
      base?: string;
      tables?: { name: string; choices: TableChoices }[];
    };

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
    .map(({ id, request }) => ({ id, request: JSON.parse(request) as JobRequest }));
}
