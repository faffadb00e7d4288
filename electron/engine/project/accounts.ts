// A project has accounts turned on for as long as it has any.
import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { ACCOUNT_ROLE_KEYS, type AccountRole } from '../../../shared/accounts.ts';
import { personKey } from '../../../shared/people.ts';

export interface Account {
  id: number;
  name: string;
  role: AccountRole;
}

const accountSchema = z.object({ id: z.int(), name: z.string(), role: z.enum(ACCOUNT_ROLE_KEYS) });

export const hasAccounts = (db: Database): boolean => db.prepare('SELECT 1 FROM account').get() !== undefined;

export function accountsOf(db: Database): Account[] {
  return accountSchema
    .array()
    .parse(db.prepare('SELECT id, name, role FROM account ORDER BY person_key').all());
}

export function findAccount(db: Database, name: string): Account | undefined {
  const row = db.prepare('SELECT id, name, role FROM account WHERE person_key = ?').get(personKey(name));
  return accountSchema.optional().parse(row);
}

export function passwordHashOf(db: Database, name: string): string | undefined {
  return db
    .prepare<[string], string>('SELECT password FROM account WHERE person_key = ?')
    .pluck()
    .get(personKey(name));
}

export function insertAccount(db: Database, name: string, role: AccountRole, passwordHash: string): void {
  db.prepare('INSERT INTO account (name, person_key, role, password) VALUES (?, ?, ?, ?)').run(
    name,
    personKey(name),
    role,
    passwordHash,
  );
}

export function saveRole(db: Database, id: number, role: AccountRole): void {
  db.prepare('UPDATE account SET role = ? WHERE id = ?').run(role, id);
}

export function savePasswordHash(db: Database, id: number, hash: string): void {
  db.prepare('UPDATE account SET password = ? WHERE id = ?').run(hash, id);
}

export function deleteAccount(db: Database, id: number): void {
  db.prepare('DELETE FROM account WHERE id = ?').run(id);
  if (!hasAccounts(db)) db.exec('DELETE FROM recovery_code');
}

export function recoveryHashOf(db: Database): string | undefined {
  return db.prepare<[], string>('SELECT hash FROM recovery_code').pluck().get();
}

export function saveRecoveryHash(db: Database, hash: string): void {
  db.prepare('INSERT OR REPLACE INTO recovery_code VALUES (1, ?)').run(hash);
}

export function startsBlank(db: Database, id: number): boolean {
  return db.prepare('SELECT 1 FROM account WHERE id = ? AND blank_start').get(id) !== undefined;
}

export function saveBlankStart(db: Database, id: number, blankStart: boolean): void {
  db.prepare('UPDATE account SET blank_start = ? WHERE id = ?').run(Number(blankStart), id);
}
