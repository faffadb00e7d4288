import type { Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { hash, randomBytes } from 'node:crypto';
import type { AccessAction } from '../../../shared/audit.ts';
import { Problem } from '../problem.ts';
import { findAccount, passwordHashOf, recoveryHashOf, type Account } from '../project/accounts.ts';
import { recordAccess } from '../project/audit.ts';
import { policyOf } from '../project/policy.ts';
import { Guesses, type Guesser } from './guesses.ts';
import { accountNamed, renewRecoveryCode, setPassword } from './management.ts';
import { matches, plainCode } from './passwords.ts';

/** A page reports activity only now and then, and locks itself on time. The engine allows for that. */
const IDLE_GRACE_MS = 45_000;
/** Looking at the same thing again within this time is not recorded again. */
const VIEW_MS = 1_800_000;

export interface Session {
  id: string;
  account: Account;
  address: string | null;
  idle: NodeJS.Timeout | undefined;
  viewed: LRUCache<string, true>;
}

/** Sessions are found by a digest of their key, so that the time of a lookup says nothing about any key. */
const idOf = (key: unknown): string => hash('sha256', String(key));

/** Who is signed in to the open project. They are kept in memory only, so a restart signs everyone out. */
export class Sessions {
  readonly #db: Database;
  readonly #onEnd: (session: Session) => void;
  readonly #open = new Map<string, Session>();
  readonly #guesses = new Guesses();

  constructor(db: Database, onEnd: (session: Session) => void) {
    this.#db = db;
    this.#onEnd = onEnd;
  }

  find(key: unknown): Session | undefined {
    return this.#open.get(idOf(key));
  }

  isSignedIn(accountId: number): boolean {
    return [...this.#open.values()].some(({ account }) => account.id === accountId);
  }

  async checkPassword(guesser: Guesser, password: string): Promise<void> {
    await this.#check(
      guesser,
      password,
      () => passwordHashOf(this.#db, guesser.name),
      'The name or the password is wrong.',
    );
  }

  /** For someone who has just proved who they are. Returns the session's key. */
  start({ name, address }: Guesser): string {
    const account = accountNamed(this.#db, name);
    const key = randomBytes(32).toString('base64url');
    recordAccess(this.#db, account.name, { code: 'signedIn', address });
    const session: Session = {
      id: idOf(key),
      account,
      address,
      idle: undefined,
      viewed: new LRUCache({ max: 1000, ttl: VIEW_MS }),
    };
    this.#open.set(session.id, session);
    this.keepAlive(session);
    return key;
  }

  /** Sets an administrator's password. The code works once, so this returns the next. */
  async recover(guesser: Guesser, code: string, password: string): Promise<string> {
    const hashOf = (): string | undefined =>
      findAccount(this.#db, guesser.name)?.role === 'admin' ? recoveryHashOf(this.#db) : undefined;
    await this.#check(
      guesser,
      plainCode(code),
      hashOf,
      "The recovery code is wrong, or the name is not an administrator's.",
    );
    const account = await setPassword(this.#db, guesser.name, password, 'Recovery code');
    this.signOutEverywhere(account);
    return renewRecoveryCode(this.#db, account.name);
  }

  /** Only a person's own keys and pointer count. A page also asks for things by itself. */
  keepAlive(session: Session): void {
    clearTimeout(session.idle);
    const limit = policyOf(this.#db).idleMinutes * 60_000 + IDLE_GRACE_MS;
    session.idle = setTimeout(() => this.end(session), limit).unref();
  }

  recordView({ account, viewed }: Session, action: AccessAction, visitId: number | null = null): void {
    const key = `${action.code} ${visitId ?? ''}`;
    if (viewed.has(key)) return;
    recordAccess(this.#db, account.name, action, visitId);
    viewed.set(key, true);
  }

  end(session: Session): void {
    clearTimeout(session.idle);
    if (this.#open.delete(session.id)) this.#onEnd(session);
  }

  endWhere(applies: (session: Session) => boolean): void {
    for (const session of this.#open.values()) if (applies(session)) this.end(session);
  }

  signOutEverywhere({ id }: Account): void {
    this.endWhere(({ account }) => account.id === id);
  }

  async #check(
    guesser: Guesser,
    secret: string,
    hashOf: () => string | undefined,
    refusal: string,
  ): Promise<void> {
    const right = await this.#guesses.check(guesser, async () => {
      const stored = hashOf();
      // It may have been changed during the hashing.
      return (await matches(secret, stored)) && hashOf() === stored;
    });
    if (right) return;
    // What was typed is not recorded: a password is often typed in the wrong box.
    const actor = findAccount(this.#db, guesser.name)?.name ?? 'Unknown';
    recordAccess(this.#db, actor, { code: 'signInRefused', address: guesser.address });
    throw new Problem(refusal);
  }
}
