import type { Database } from 'better-sqlite3';
import type { StudyResult } from '../../../shared/studies.ts';

/** Each method keeps its latest result. */
export function saveStudy(db: Database, result: StudyResult): void {
  db.prepare('INSERT OR REPLACE INTO study VALUES (?, ?)').run(result.method, JSON.stringify(result));
}

export function studyOf(db: Database, method: string): StudyResult | null {
  const json = db.prepare<[string], string>('SELECT result FROM study WHERE method = ?').pluck().get(method);
  return json === undefined ? null : (JSON.parse(json) as StudyResult);
}
