// Finds the visits that a person passed and that the model would refer, for someone to read again.
import type { Database } from 'better-sqlite3';
import { samePerson } from '../../../../shared/people.ts';
import { standingReads } from '../../../../shared/reads.ts';
import { modelOpinion } from '../../../../shared/screening/fields.ts';
import { isRoutine } from '../../../../shared/screening/outcome.ts';
import { signedPhotos } from '../../../../shared/screening/signedPhotos.ts';
import { displayName } from '../../formats/capture.ts';
import { originsOf } from '../../project/photoOrigins.ts';
import { readsOf } from '../../project/reads.ts';
import type { Visit } from '../../project/visits.ts';
import { riskOf } from '../views.ts';
import {
  casesOf,
  distinct,
  passes,
  rateOf,
  type Cases,
  type Filed,
  type Filter,
  type Rate,
} from './figures.ts';

const NOT_NAMED = 'Not named';

export interface PassedVisit extends Filed {
  visitId: number;
  patient: string;
  /** The one that the model thinks worst of. */
  photo: { id: number; name: string };
  model: ReturnType<typeof modelOpinion>;
  risk: number;
  /** What a later final read made of it. */
  reread: 'referred' | 'passed' | null;
}

/** The imported grades if it has any, else its first final read. `signatureId` is the last signature that belongs to that verdict. */
function originalVerdict(
  db: Database,
  visit: Visit,
): { passed: boolean; graders: string[]; signatureId: number } | null {
  const imported = visit.fields.flatMap(({ id }) =>
    standingReads(readsOf(db, id)).filter(({ stage }) => stage === 'imported'),
  );
  if (imported.length > 0) {
    const passed = imported.every(
      ({ verdict, edemaRisk }) => verdict !== 'ungradable' && verdict < 2 && edemaRisk !== 2,
    );
    const graders = distinct(originsOf(db, visit.id).flatMap(({ gradedBy }) => gradedBy ?? []));
    return { passed, graders: graders.length > 0 ? graders : [NOT_NAMED], signatureId: 0 };
  }
  const kept = visit.signatures.filter(
    ({ takenBack, fields }) => !takenBack && fields === visit.signatures.at(-1)?.fields,
  );
  const closing = kept.find((signature) => signedPhotos(signature, visit.signatures)[0].finalId !== null);
  if (!closing) return null;
  const graders = distinct(kept.filter(({ id }) => id <= closing.id).map(({ grader }) => grader));
  return { passed: isRoutine(closing.outcome), graders, signatureId: closing.id };
}

export function passedVisitOf(db: Database, visit: Visit): PassedVisit | null {
  const original = originalVerdict(db, visit);
  if (!original?.passed) return null;
  const {
    id: visitId,
    patient,
    date,
    fields,
    standing: { final },
  } = visit;
  const risk = riskOf(visit);
  const { id, name } = fields.find((field) => riskOf({ ...visit, fields: [field] }) === risk) ?? fields[0];
  return {
    visitId,
    date,
    cameras: [...new Set(originsOf(db, visitId).map(({ camera }) => camera))],
    graders: original.graders,
    patient: patient ? `${patient.identifier} ${displayName(patient.name)}`.trim() : '',
    photo: { id, name },
    model: modelOpinion(fields),
    risk,
    reread:
      final && final.id > original.signatureId ? (isRoutine(final.outcome) ? 'passed' : 'referred') : null,
  };
}

export interface AuditRow {
  name: string;
  /** Of the visits that were passed and have been analysed. */
  suspected: Rate;
  reread: Cases;
  confirmed: Cases;
}

export interface MissedDisease {
  cameras: string[];
  graders: string[];
  total: AuditRow;
  notAnalysed: number;
  byGrader: AuditRow[];
  byCamera: AuditRow[];
  /** The model's highest risk first. */
  toReread: PassedVisit[];
}

function rowOf(name: string, visits: PassedVisit[]): AuditRow {
  const reread = visits.filter((visit) => visit.model.referable && visit.reread !== null);
  return {
    name,
    suspected: rateOf(visits, ({ model }) => model.referable),
    reread: casesOf(reread),
    confirmed: casesOf(reread.filter((visit) => visit.reread === 'referred')),
  };
}

export function missedDisease(all: readonly PassedVisit[], filter: Filter): MissedDisease {
  const wanted = all.filter((visit) => passes(visit, filter));
  const visits = wanted.filter(({ model }) => model.complete);
  const namesIn = (some: readonly PassedVisit[], list: 'graders' | 'cameras'): string[] =>
    distinct([...new Set(some.flatMap((visit) => visit[list]))]);
  const rowsBy = (list: 'graders' | 'cameras'): AuditRow[] =>
    namesIn(visits, list).map((name) =>
      rowOf(
        name,
        visits.filter((visit) => visit[list].some((each) => each === name || samePerson(each, name))),
      ),
    );
  return {
    cameras: namesIn(all, 'cameras'),
    graders: namesIn(all, 'graders'),
    total: rowOf('All', visits),
    notAnalysed: wanted.length - visits.length,
    byGrader: rowsBy('graders'),
    byCamera: rowsBy('cameras'),
    toReread: visits
      .filter(({ model }) => model.referable)
      .sort((a, b) => b.risk - a.risk || a.visitId - b.visitId),
  };
}
