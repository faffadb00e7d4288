// Who may do what in a project that has accounts.
import { codesOf } from './words.ts';

export const PERMISSIONS = {
  annotate: 'see photos, grade them and draw masks',
  screen: "import photos and read patients' visits",
  arbitrate: 'arbitrate, override outcomes and settle disputes',
  administer: 'erase, export in bulk, retrain and adopt models, and change settings and accounts',
};
export type Permission = keyof typeof PERMISSIONS;

export const ACCOUNT_ROLES = {
  annotator: { name: 'Annotator', may: ['annotate'] },
  grader: { name: 'Grader', may: ['annotate', 'screen'] },
  arbitrator: { name: 'Arbitrator', may: ['annotate', 'screen', 'arbitrate'] },
  admin: { name: 'Administrator', may: ['annotate', 'screen', 'arbitrate', 'administer'] },
} satisfies Record<string, { name: string; may: Permission[] }>;
export type AccountRole = keyof typeof ACCOUNT_ROLES;
export const ACCOUNT_ROLE_KEYS = codesOf(ACCOUNT_ROLES);

/** Whoever asks. Without accounts they have no role and may do everything, and they have no name until they give one. */
export interface Person {
  name: string | null;
  role: AccountRole | null;
}

export const withoutAccount = (name: string | null): Person => ({ name, role: null });

export const may = ({ role }: Person, permission: Permission): boolean =>
  role === null || ACCOUNT_ROLES[role].may.some((each) => each === permission);

export const SHORTEST_PASSWORD = 8;
export const LONGEST_PASSWORD = 200;
export const MOST_IDLE_MINUTES = 240;
