// Which letters have been sent, and the listing of those that wait.
import type { Database } from 'better-sqlite3';
import type { Recipient } from '../../../shared/letters/texts.ts';

export interface SentLetter {
  recipient: Recipient;
  /** Of what the letter told: a later one is due when that changes. */
  digest: string;
  outcome: string;
  sentBy: string;
  sentAt: string;
}

/** Letters that were marked as sent together. */
export interface Mailing extends Pick<SentLetter, 'sentBy' | 'sentAt'> {
  letters: number;
}

/** Oldest first. */
export function lettersOf(db: Database, visitId: number): SentLetter[] {
  return db
    .prepare<[number], SentLetter>(
      'SELECT recipient, digest, outcome, sent_by AS sentBy, sent_at AS sentAt FROM letter WHERE visit_id = ? ORDER BY id',
    )
    .all(visitId);
}

export function addLetter(db: Database, visitId: number, letter: SentLetter): void {
  db.prepare(
    `INSERT INTO letter (visit_id, recipient, digest, outcome, sent_by, sent_at)
     VALUES (:visitId, :recipient, :digest, :outcome, :sentBy, :sentAt)`,
  ).run({ ...letter, visitId });
}

/** Those of one mailing, or one letter of it. Returns how many. */
export function deleteLetters(
  db: Database,
  sentAt: string,
  only: { visitId: number; recipient: Recipient } | null,
): number {
  return db
    .prepare(
      'DELETE FROM letter WHERE sent_at = :sentAt AND (:visitId IS NULL OR (visit_id = :visitId AND recipient = :recipient))',
    )
    .run({ sentAt, visitId: only?.visitId ?? null, recipient: only?.recipient ?? null }).changes;
}

export function latestMailings(db: Database, limit: number): Mailing[] {
  return db
    .prepare<[number], Mailing>(
      'SELECT sent_at AS sentAt, sent_by AS sentBy, count(*) AS letters FROM letter GROUP BY sent_at ORDER BY sent_at DESC LIMIT ?',
    )
    .all(limit);
}

export function saveLetterListing(
  db: Database,
  row: { visitId: number; recipient: Recipient; urgent: boolean; due: string },
): void {
  db.prepare('INSERT INTO letter_listing VALUES (:visitId, :recipient, :urgent, :due)').run({
    ...row,
    urgent: Number(row.urgent),
  });
}

const TO_THEM = 'recipient IN (SELECT value FROM json_each(?))';

/** The visits with a letter still to send to any of these, the most urgent first. */
export function visitsAwaitingLetters(db: Database, recipients: readonly Recipient[], limit = -1): number[] {
  return db
    .prepare<[string, number], number>(
      `SELECT DISTINCT visit_id FROM letter_listing WHERE ${TO_THEM} ORDER BY urgent DESC, due, visit_id LIMIT ?`,
    )
    .pluck()
    .all(JSON.stringify(recipients), limit);
}

export function countUnsentLetters(db: Database, recipients: readonly Recipient[]): number {
  return (
    db
      .prepare<[string], number>(`SELECT count(*) FROM letter_listing WHERE ${TO_THEM}`)
      .pluck()
      .get(JSON.stringify(recipients)) ?? 0
  );
}
