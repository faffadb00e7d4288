// What the audit trail records. It holds no grade, which would unblind a second reader, and no patient, who could then not be erased.
import { ACCOUNT_ROLES, type AccountRole } from './accounts.ts';
import { PROTOCOLS, type ProtocolName } from './screening/protocols/index.ts';
import { counted } from './words.ts';

export const PLAIN_ACTIONS = {
  firstRead: 'Signed a first read',
  secondRead: 'Signed a second read',
  arbitration: 'Arbitrated',
  override: 'Overrode an outcome',
  amendment: 'Signed an amendment',
  signatureTakenBack: 'Took a signature back',
  gradeSettled: "Settled a photo's grade",
  eyeSet: "Set a photo's eye",
  visitPlaced: 'Set the patient and date',
  patientCorrected: "Corrected a patient's details",
  bookingRemoved: 'Removed a booking',
  stationery: 'Changed the letterhead or the texts of the letters',
  assigned: 'Assigned photos to annotators',
  assignmentWithdrawn: 'Took assigned photos back',
  splits: 'Changed the splits',
  voted: 'Began a consensus by vote',
  accountsOff: 'Turned accounts off',
  recoveryCodeRenewed: 'Made a new recovery code',
  sharingStarted: 'Shared the project on the network',
  sharingStopped: 'Stopped sharing the project',
};

export const VIEWS = {
  viewedVisit: 'Opened a visit or its photos',
  viewedLetter: 'Opened a letter or a report',
  viewedReferrals: 'Opened the referral list',
  viewedIntake: 'Opened Intake',
};

/** Recorded only where the project has accounts. A null address is the machine that holds the project. */
export type AccessAction =
  { code: keyof typeof VIEWS } | { code: 'signedIn' | 'signInRefused'; address: string | null };

/** A version of null is the bundled models. */
export type AuditAction =
  | { code: keyof typeof PLAIN_ACTIONS }
  | AccessAction
  | { code: 'accountAdded' | 'roleChanged'; name: string; role: AccountRole }
  | { code: 'accountRemoved' | 'passwordChanged'; name: string }
  | { code: 'lettersSent' | 'lettersPutBack'; letters: number }
  | { code: 'blinding'; blindToModel: boolean; blindToOthers: boolean }
  | { code: 'erased'; photos: number }
  | { code: 'photosMoved'; toVisit: number }
  | { code: 'exported'; what: string }
  | { code: 'adopted'; version: number | null; againstComparison: boolean }
  | { code: 'rolledBack'; version: number | null }
  | {
      code: 'settings';
      secondRead: boolean;
      normalsPercent: number;
      gradeThenReveal: boolean;
      protocol: ProtocolName;
      days: number[];
    }
  /** Project format 1 recorded actions as sentences. They are kept verbatim, since an audit trail is never rewritten. */
  | { code: 'worded'; text: string };

export const versionName = (id: number | null): string =>
  id === null ? 'the bundled models' : `version ${id}`;

const whereFrom = (address: string | null): string => (address ? `from ${address}` : 'at this computer');

export function describeAction(action: AuditAction): string {
  switch (action.code) {
    case 'signedIn':
      return `Signed in ${whereFrom(action.address)}`;
    case 'signInRefused':
      return `Gave a wrong password or recovery code ${whereFrom(action.address)}`;
    case 'accountAdded':
      return `Added an account for ${action.name}: ${ACCOUNT_ROLES[action.role].name}`;
    case 'roleChanged':
      return `Changed the role of ${action.name} to ${ACCOUNT_ROLES[action.role].name}`;
    case 'accountRemoved':
      return `Removed the account of ${action.name}`;
    case 'passwordChanged':
      return `Changed the password of ${action.name}`;
    case 'lettersSent':
      return `Marked ${counted(action.letters, 'letter')} as sent`;
    case 'lettersPutBack':
      return `Marked ${counted(action.letters, 'letter')} as not sent`;
    case 'blinding':
      return `Made annotators ${action.blindToModel ? '' : 'not '}blind to the model, and ${action.blindToOthers ? '' : 'not '}blind to each other`;
    case 'erased':
      return `Erased a patient and ${counted(action.photos, 'photo')}`;
    case 'photosMoved':
      return `Moved photos of a read visit to visit ${action.toVisit}`;
    case 'exported':
      return `Exported: ${action.what}`;
    case 'adopted':
      return `Adopted ${versionName(action.version)}${action.againstComparison ? ', against the comparison' : ''}`;
    case 'rolledBack':
      return `Rolled back to ${versionName(action.version)}`;
    case 'settings': {
      const second = action.secondRead ? `on, with ${action.normalsPercent}% of the rest` : 'off';
      return `Changed the settings: protocol ${PROTOCOLS[action.protocol].name}; second read ${second}; grade-then-reveal ${action.gradeThenReveal ? 'on' : 'off'}; days ${action.days.join(', ')}`;
    }
    case 'worded':
      return action.text;
    default:
      return { ...PLAIN_ACTIONS, ...VIEWS }[action.code];
  }
}
