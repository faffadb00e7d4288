// Who a request comes from. Nothing that a page says about that is believed, but for its session's key.
import { TRPCError } from '@trpc/server';
import {
  ACCOUNT_ROLES,
  may,
  PERMISSIONS,
  withoutAccount,
  type Permission,
  type Person,
} from '../../../shared/accounts.ts';
import { samePerson } from '../../../shared/people.ts';
import type { Session } from '../accounts/sessions.ts';
import { Problem } from '../problem.ts';
import { hasAccounts } from '../project/accounts.ts';
import type { Grants } from './grants.ts';
import type { Workstation } from './workstation.ts';

export interface Call {
  workstation: Workstation;
  /** Which project the page believes to be open. */
  projectKey: unknown;
  sessionKey: unknown;
  /** Chosen by the page, to tell its own changes from those of other windows. */
  window: string;
  /** Null if the request came to this machine's own port, and not through sharing. */
  address: string | null;
}

export interface Caller {
  person: Person;
  /** Null in a project without accounts. */
  session: Session | null;
}

/** Null if they must sign in first. */
export function callerOf({ workstation: { current, settings }, sessionKey, address }: Call): Caller | null {
  if (!current || !hasAccounts(current.project.db))
    return address === null ? { person: withoutAccount(settings.grader), session: null } : null;
  const session = current.sessions.find(sessionKey);
  return session ? { person: { name: session.account.name, role: session.account.role }, session } : null;
}

export const refusal = (code: 'UNAUTHORIZED' | 'FORBIDDEN', message: string): TRPCError =>
  new TRPCError({ code, message, cause: new Problem(message) });

export function demand(person: Person, permission: Permission): void {
  if (person.role === null || may(person, permission)) return;
  const role = ACCOUNT_ROLES[person.role].name.toLowerCase();
  throw refusal('FORBIDDEN', `Your role, ${role}, is not allowed to ${PERMISSIONS[permission]}.`);
}

export function permittedCaller(call: Call, permission: Permission): Caller {
  const caller = callerOf(call);
  if (!caller) throw refusal('UNAUTHORIZED', 'Sign in first.');
  demand(caller.person, permission);
  return caller;
}

/**
 * A page names the author of work that it has held back, since someone else may have taken over meanwhile.
 * With accounts, only its author can hand that work in.
 */
export function authorOf({ person }: Caller, named: string): string {
  if (person.role === null) return named;
  if (person.name !== null && samePerson(named, person.name)) return person.name;
  throw refusal('FORBIDDEN', `This work is ${named}'s, who must sign in to save it.`);
}

/** With the session, so that no page can speak for another person's window. */
export const windowOf = ({ session, window }: Pick<Caller, 'session'> & Pick<Call, 'window'>): string =>
  `${session?.id ?? ''} ${window}`;

/** A colleague on the network reaches only the folders that `--allow` names. */
export const grantsOf = ({ workstation, address }: Call): Grants =>
  address === null ? workstation.grants : workstation.sharedGrants;
