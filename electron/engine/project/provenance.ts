// Tells whether labels or models have changed since a result was made, without deciding any photo's label again.
import type { Database } from 'better-sqlite3';
import { hash } from 'node:crypto';
import { LABEL_KINDS, type Change, type LabelKind, type Provenance } from '../../../shared/provenance.ts';
import type { ModelSet } from '../networks/modelSet.ts';

/** People's work is only ever added or erased, so its count and its newest row tell whether it has changed. */
const rowsOf = (table: string): string =>
  `SELECT count(*), (SELECT rowid || made_at FROM ${table} ORDER BY rowid DESC LIMIT 1) FROM ${table}`;

/** A signed read applies to a photo only while the photo stays in the same visit and under the same eye. */
const SIGNED = [
  rowsOf('signature'),
  rowsOf('retraction'),
  `SELECT group_concat(concat_ws(' ', id, visit_id, eye) ORDER BY id) FROM photo
   WHERE visit_id IN (SELECT visit_id FROM signature)`,
];

const QUERIES: Record<LabelKind, string[]> = {
  grades: [rowsOf('read'), ...SIGNED],
  diseases: [rowsOf('imported_fact'), ...SIGNED],
  annotations: [rowsOf('mask_revision'), rowsOf('landmark')],
  eyes: ['SELECT group_concat(id || eye ORDER BY id) FROM photo'],
};

/** The digests as they are now. Each query runs once at most. */
function labelDigests(db: Database): (kind: LabelKind) => string {
  const answers = new Map<string, string>();
  function answer(query: string): string {
    const known = answers.get(query) ?? hash('sha256', JSON.stringify(db.prepare(query).raw().get()));
    answers.set(query, known);
    return known;
  }
  return (kind) => hash('sha256', QUERIES[kind].map(answer).join()).slice(0, 16);
}

/** Call this before reading the labels, so that a label changed in mid-run marks the result as out of date. */
export function provenanceNow(
  db: Database,
  models: ModelSet | null,
  kinds: readonly LabelKind[],
): Provenance {
  const digestOf = labelDigests(db);
  const versionOf = db
    .prepare<[string], number | null>('SELECT max(id) FROM model_version WHERE model = ?')
    .pluck();
  return {
    madeAt: new Date().toISOString(),
    models: models && { model: models.version, version: versionOf.get(models.version) ?? null },
    labels: Object.fromEntries(kinds.map((kind) => [kind, digestOf(kind)])),
  };
}

/** Gives what has changed since a result was made: nothing, if it is up to date. */
export function changesSince(
  db: Database,
  inUse: ModelSet,
): (provenance: Provenance | undefined) => Change[] {
  const digestOf = labelDigests(db);
  return (provenance) => {
    if (!provenance) return ['unrecorded'];
    const { labels, models } = provenance;
    const changes: Change[] = [];
    if (LABEL_KINDS.some((kind) => kind in labels && labels[kind] !== digestOf(kind))) changes.push('labels');
    if (models && models.model !== inUse.version) changes.push('models');
    return changes;
  };
}
