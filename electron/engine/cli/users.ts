import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ACCOUNT_ROLES, type AccountRole } from '../../../shared/accounts.ts';
import * as manage from '../accounts/management.ts';
import { personName } from '../api/inputs.ts';
import { Problem } from '../problem.ts';
import { accountsOf } from '../project/accounts.ts';
import { openProject } from '../project/project.ts';
import { COMMAND_LINE, report, type Flags } from './output.ts';

/** The first line of standard input. A terminal does not show it, since the reader has no output to echo it to. */
async function readPassword(): Promise<string> {
  const terminal = process.stdin.isTTY;
  if (terminal) console.error('Type the password, then press Enter. It is not shown.');
  using lines = createInterface({ input: process.stdin, terminal });
  const [line = ''] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as (
    string | undefined
  )[];
  // PowerShell starts what it pipes with a byte order mark.
  return line.replace(/^\uFEFF/, '');
}

export async function addUser(
  folder: string,
  typed: string,
  flags: Flags & { role: AccountRole },
): Promise<void> {
  const { data: name, error } = personName.safeParse(typed);
  if (error) throw new Problem(error.issues[0].message);
  const { role } = flags;
  using project = openProject(folder);
  const recoveryCode = await manage.addAccount(
    project.db,
    { name, role, password: await readPassword() },
    COMMAND_LINE,
  );
  if (!accountsOf(project.db).some((account) => account.role === 'admin'))
    console.error('The project has no administrator yet. Add one with --role admin.');
  const recovery = recoveryCode
    ? `\nKeep this recovery code safe. It is shown only once: ${recoveryCode}`
    : '';
  report(
    flags,
    { name, role, recoveryCode },
    `Added ${name}, as ${ACCOUNT_ROLES[role].name.toLowerCase()}.${recovery}`,
  );
}

export async function setUserPassword(folder: string, typed: string, flags: Flags): Promise<void> {
  using project = openProject(folder);
  const { name } = manage.accountNamed(project.db, typed);
  await manage.setPassword(project.db, name, await readPassword(), COMMAND_LINE);
  report(flags, { name }, `Changed the password of ${name}.`);
}

export function removeUser(folder: string, typed: string, flags: Flags): void {
  using project = openProject(folder);
  const { name } = manage.removeAccount(project.db, typed, COMMAND_LINE);
  report(flags, { name }, `Removed the account of ${name}. Their work stays in the project.`);
}

export function listUsers(folder: string, flags: Flags): void {
  using project = openProject(folder);
  const users = accountsOf(project.db).map(({ name, role }) => ({ name, role }));
  report(
    flags,
    users,
    users.map(({ name, role }) => `${name}\t${role}`).join('\n') || 'The project has no accounts.',
  );
}
