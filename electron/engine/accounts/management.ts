// Changes to a project's accounts, from the app or the command line. `actor` is who the audit trail names.
import type { Database } from 'better-sqlite3';
import type { AccountRole } from '../../../shared/accounts.ts';
import { Problem } from '../problem.ts';
import * as stored from '../project/accounts.ts';
import { audit } from '../project/audit.ts';
import { hashPassword, newRecoveryCode } from './passwords.ts';

export function accountNamed(db: Database, name: string): stored.Account {
  const account = stored.findAccount(db, name);
  if (!account) throw new Problem('There is no account of that name.');
  return account;
}

function keepAnAdministrator(db: Database, leaving: stored.Account): void {
  const others = stored.accountsOf(db).filter(({ id, role }) => role === 'admin' && id !== leaving.id);
  if (leaving.role === 'admin' && others.length === 0)
    throw new Problem('This is the only administrator. Make another first, or turn accounts off.');
}

export interface NewAccount {
  name: string;
  role: AccountRole;
  password: string;
}

/** Returns the recovery code if this is the project's first administrator. `check` runs once the slow hashing is over. */
export async function addAccount(
  db: Database,
  { name, role, password }: NewAccount,
  actor: string,
  check?: () => void,
): Promise<string | null> {
  const hash = await hashPassword(password);
  const recovery = role === 'admin' ? await newRecoveryCode() : null;
  return db.transaction(() => {
    check?.();
    if (stored.findAccount(db, name)) throw new Problem('An account of that name already exists.');
    stored.insertAccount(db, name, role, hash);
    audit(db, actor, { code: 'accountAdded', name, role });
    if (!recovery || stored.recoveryHashOf(db) !== undefined) return null;
    stored.saveRecoveryHash(db, recovery.hash);
    return recovery.code;
  })();
}

export async function setPassword(
  db: Database,
  name: string,
  password: string,
  actor: string,
): Promise<stored.Account> {
  const hash = await hashPassword(password);
  return db.transaction(() => {
    const account = accountNamed(db, name);
    stored.savePasswordHash(db, account.id, hash);
    audit(db, actor, { code: 'passwordChanged', name: account.name });
    return account;
  })();
}

export function setRole(db: Database, name: string, role: AccountRole, actor: string): stored.Account {
  return db.transaction(() => {
    const account = accountNamed(db, name);
    if (role !== 'admin') keepAnAdministrator(db, account);
    stored.saveRole(db, account.id, role);
    audit(db, actor, { code: 'roleChanged', name: account.name, role });
    return account;
  })();
}

/** The person's work stays, under their name. */
export function removeAccount(db: Database, name: string, actor: string): stored.Account {
  return db.transaction(() => {
    const account = accountNamed(db, name);
    keepAnAdministrator(db, account);
    stored.deleteAccount(db, account.id);
    audit(db, actor, { code: 'accountRemoved', name: account.name });
    return account;
  })();
}

export function turnAccountsOff(db: Database, actor: string): void {
  db.transaction(() => {
    for (const { id } of stored.accountsOf(db)) stored.deleteAccount(db, id);
    audit(db, actor, { code: 'accountsOff' });
  })();
}

export async function renewRecoveryCode(db: Database, actor: string): Promise<string> {
  const { code, hash } = await newRecoveryCode();
  db.transaction(() => {
    stored.saveRecoveryHash(db, hash);
    audit(db, actor, { code: 'recoveryCodeRenewed' });
  })();
  return code;
}
