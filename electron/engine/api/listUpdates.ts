import type { Database } from 'better-sqlite3';
import { policyOf } from '../project/policy.ts';
import { getVisit, hasPhotos, visitIdOf } from '../project/visits.ts';
import { entriesOf } from '../screening/photoEntries.ts';
import { summarise, type VisitSummary } from '../screening/views.ts';
import type { EngineEvent } from './events.ts';

export function summariesOf(
  db: Database,
  visitIds: readonly number[],
  grader: string | null,
): VisitSummary[] {
  const policy = policyOf(db);
  return visitIds.filter((id) => hasPhotos(db, id)).map((id) => summarise(getVisit(db, id), policy, grader));
}

/** Sends every window the rows of its lists that have changed. */
export class ListUpdates {
  readonly #db: Database;
  readonly #emit: (event: EngineEvent) => void;
  readonly #grader: () => string | null;

  constructor(db: Database, emit: (event: EngineEvent) => void, grader: () => string | null) {
    this.#db = db;
    this.#emit = emit;
    this.#grader = grader;
  }

  photoChanged(photoId: number): void {
    const visitId = visitIdOf(this.#db, photoId);
    // The grades of the visit's other fields can depend on whether this photo shows the macula.
    const partners = getVisit(this.#db, visitId).fields.filter(
      ({ prediction }) =>
        prediction && 'maculaUnseen' in prediction.findings && prediction.findings.maculaUnseen,
    );
    this.#sendPhotos([...new Set([photoId, ...partners.map(({ id }) => id)])]);
    this.#sendVisit(visitId);
  }

  /** A signature decides the grade of each of the visit's photos, so their rows change with it. */
  visitChanged(visitId: number): void {
    this.#sendVisit(visitId);
    this.#sendPhotos(getVisit(this.#db, visitId).fields.map(({ id }) => id));
  }

  #sendPhotos(ids: number[]): void {
    for (const entry of entriesOf(this.#db, ids, this.#grader())) this.#emit({ type: 'photo', entry });
  }

  #sendVisit(id: number): void {
    for (const visit of summariesOf(this.#db, [id], this.#grader())) this.#emit({ type: 'visit', visit });
  }
}
