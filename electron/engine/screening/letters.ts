// What a signed visit has to tell, and who has not been told yet.
import type { Database } from 'better-sqlite3';
import { hash } from 'node:crypto';
import { byKey } from '../../../shared/layers.ts';
import { RECIPIENT_KEYS, type Recipient } from '../../../shared/letters/texts.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { centreOf, landmarksIn } from '../../../shared/screening/fields.ts';
import { isSentOn } from '../../../shared/screening/outcome.ts';
import { STATUS_NAMES } from '../../../shared/screening/wording.ts';
import type { Report } from '../formats/pdf/report.ts';
import { audit } from '../project/audit.ts';
import { addLetter, lettersOf, type SentLetter } from '../project/letters.ts';
import { getPhoto } from '../project/photos.ts';
import type { Project } from '../project/project.ts';
import type { Sources } from '../project/reportFiles.ts';
import { stationeryOf } from '../project/stationery.ts';
import { getVisit, hasPhotos, type Field, type Visit } from '../project/visits.ts';
import { dueDate, isAmended, needsAmending } from './referrals.ts';

/** The visit's report, or why it has none. */
export function reportOf(visit: Visit): Report | string {
  const {
    patient,
    date,
    standing: { final, round, status },
  } = visit;
  if (!patient) return 'the visit has no identified patient';
  if (!final) return STATUS_NAMES[status].toLowerCase();
  if (needsAmending(visit)) return 'signed as routine, but laser scars now call for a referral';
  return { patient, date, due: dueDate(visit, final), final, round, amended: isAmended(visit, final) };
}

export function sourcesOf({ db, folder }: Project, { fields }: Visit): Sources {
  const onMacula = (field: Field): number =>
    Number(centreOf({ ...field, ...landmarksIn(field.prediction?.findings ?? null) }) === 'macula');
  const maculaFirst = fields.toSorted((a, b) => onMacula(b) - onMacula(a));
  const photos = byKey(EYES, (eye) =>
    maculaFirst.filter(({ statedEye }) => statedEye === eye).map(({ id }) => getPhoto(db, id)),
  );
  return { folder, photos, stationery: stationeryOf(db) };
}

const digestOf = ({ patient: { identifier, name, birthDate }, date, due, final }: Report): string =>
  hash('sha256', JSON.stringify([identifier, name, birthDate, date, due, final.id])).slice(0, 16);

export interface DueLetter {
  recipient: Recipient;
  report: Report;
  digest: string;
  /** Null until this recipient has been told what the visit now says. */
  sent: SentLetter | null;
}

/** The eye clinic gets a letter about a referral, and another if that is changed or withdrawn. */
export function lettersDue(db: Database, visit: Visit): DueLetter[] {
  const report = reportOf(visit);
  if (typeof report === 'string') return [];
  const digest = digestOf(report);
  const all = lettersOf(db, visit.id);
  return RECIPIENT_KEYS.flatMap((recipient) => {
    const theirs = all.filter((letter) => letter.recipient === recipient);
    if (recipient === 'clinic' && theirs.length === 0 && !isSentOn(report.final.outcome)) return [];
    const last = theirs.at(-1);
    const amended = theirs.some((letter) => letter.digest !== digest);
    return { recipient, report: { ...report, amended }, digest, sent: last?.digest === digest ? last : null };
  });
}

export interface Written extends Pick<SentLetter, 'recipient' | 'digest' | 'outcome'> {
  visitId: number;
}

export const written = (visitId: number, { recipient, digest, report }: DueLetter): Written => ({
  visitId,
  recipient,
  digest,
  outcome: report.final.outcome.outcome,
});

/** Records letters as they were written. If a visit has changed since, its next letter is then due as an amendment. */
export function markSent(db: Database, letters: readonly Written[], sentBy: string): void {
  const sentAt = new Date().toISOString();
  db.transaction(() => {
    const isNew = ({ visitId, recipient, digest }: Written): boolean =>
      hasPhotos(db, visitId) &&
      lettersOf(db, visitId).findLast((each) => each.recipient === recipient)?.digest !== digest;
    const fresh = letters.filter(isNew);
    for (const { visitId, ...letter } of fresh) addLetter(db, visitId, { ...letter, sentBy, sentAt });
    if (fresh.length > 0)
      audit(
        db,
        sentBy,
        { code: 'lettersSent', letters: fresh.length },
        fresh.length === 1 ? fresh[0].visitId : null,
      );
  })();
}

export function unsentLetters(db: Database, visitId: number, recipients: readonly Recipient[]): DueLetter[] {
  if (!hasPhotos(db, visitId)) return [];
  return lettersDue(db, getVisit(db, visitId)).filter(
    ({ recipient, sent }) => !sent && recipients.includes(recipient),
  );
}
