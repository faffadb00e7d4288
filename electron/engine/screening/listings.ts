// Works out what the lists are ordered and filtered by. The rules stay in TypeScript, and only their results are stored.
import type { Database } from 'better-sqlite3';
import { risk } from '../../../shared/grading.ts';
import { personKey } from '../../../shared/people.ts';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import { DEFAULT_OUTCOMES, isUrgent } from '../../../shared/screening/outcome.ts';
import { displayName } from '../formats/capture.ts';
import { saveLetterListing } from '../project/letters.ts';
import { relistStale, savePhotoListing, saveVisitListing } from '../project/listings.ts';
import { getVisit, hasPhotos, type Visit } from '../project/visits.ts';
import { lettersDue } from './letters.ts';
import { decidedGrade } from './photoLabel.ts';
import { referralOf } from './referrals.ts';
import { riskOf, warningsOf } from './views.ts';

function listVisit(db: Database, visit: Visit): void {
  const { id, patient, date, fields, standing, confirmed, signatures } = visit;
  const who = [patient?.identifier, displayName(patient?.name ?? null)];
  saveVisitListing(db, {
    id,
    status: standing.status,
    readers: standing.final ? [] : standing.round.map(({ grader }) => personKey(grader)),
    risk: riskOf(visit),
    // Whether a visit is referred does not depend on the table's wording or days.
    referred: referralOf(visit, DEFAULT_OUTCOMES) !== null,
    flagged: patient === null || warningsOf(visit).length > 0,
    identifier: patient?.identifier ?? '',
    date: date ?? '',
    words: [...who, date, ...fields.map(({ name }) => name)].join(' '),
  });
  for (const { recipient, report, sent } of lettersDue(db, visit))
    if (!sent)
      saveLetterListing(db, {
        visitId: id,
        recipient,
        urgent: isUrgent(report.final.outcome),
        due: report.due,
      });
  for (const { id, name, takenAt, eye, prediction } of fields) {
    const hinted = takenAt !== null || nameHints(name).patient !== null;
    savePhotoListing(db, {
      id,
      name,
      eye,
      risk: risk(prediction?.findings ?? null),
      graded: decidedGrade(db, id, visit).state !== 'none',
      model: prediction?.model ?? '',
      loose: hinted && !confirmed && signatures.length === 0,
      words: `${name}\n${who.join(' ')}`,
    });
  }
}

/** Every reader of a listing calls this first. Long jobs call it as they go, so that no reader finds much to do. */
export function updateListings(db: Database): void {
  relistStale(db, (id) => {
    if (hasPhotos(db, id)) listVisit(db, getVisit(db, id));
  });
}
