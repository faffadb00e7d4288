import type { Database } from 'better-sqlite3';
import type { Person } from '../../../shared/accounts.ts';
import { policyOf } from '../project/policy.ts';
import { getVisit, hasPhotos, visitIdOf } from '../project/visits.ts';
import { photoRows } from '../screening/photoEntries.ts';
import { Reservations } from '../screening/reservations.ts';
import { summarise, viewOf, type VisitSummary, type VisitView } from '../screening/views.ts';
import { toEach, type Emit } from './events.ts';

/** Sends every window the rows of its lists that have changed, as its user may see them. */
export class ListUpdates {
  readonly reservations = new Reservations((visitId) => this.#sendVisit(visitId));
  readonly #db: Database;
  readonly #emit: Emit;

  constructor(db: Database, emit: Emit) {
    this.#db = db;
    this.#emit = emit;
  }

  summaries(visitIds: readonly number[], person: Person): VisitSummary[] {
    return this.#visitRows(visitIds).map((rowFor) => rowFor(person));
  }

  view(visitId: number, person: Person): VisitView {
    const db = this.#db;
    return viewOf(db, getVisit(db, visitId), policyOf(db), person, this.reservations.readerOf(visitId));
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

  /** The database is read once, however many people are sent the row. */
  #visitRows(ids: readonly number[]): ((person: Person) => VisitSummary)[] {
    const policy = policyOf(this.#db);
    return ids
      .filter((id) => hasPhotos(this.#db, id))
      .map((id) => {
        const visit = getVisit(this.#db, id);
        const reader = this.reservations.readerOf(id);
        return (person) => summarise(visit, policy, person, reader);
      });
  }

  #sendPhotos(ids: number[]): void {
    for (const entryFor of photoRows(this.#db, ids))
      this.#emit(toEach('annotate', (person) => ({ type: 'photo', entry: entryFor(person) })));
  }

  #sendVisit(id: number): void {
    for (const rowFor of this.#visitRows([id]))
      this.#emit(toEach('screen', (person) => ({ type: 'visit', visit: rowFor(person) })));
  }
}
