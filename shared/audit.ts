// What the audit trail records. It holds no grade, which would unblind a second reader, and no patient, who could then not be erased.
import { counted } from './words.ts';

export const PLAIN_ACTIONS = {
  firstRead: 'Signed a first read',
  secondRead: 'Signed a second read',
  arbitration: 'Arbitrated',
  amendment: 'Signed an amendment',
  signatureTakenBack: 'Took a signature back',
  gradeSettled: "Settled a photo's grade",
  eyeSet: "Set a photo's eye",
  visitPlaced: 'Set the patient and date',
  patientCorrected: "Corrected a patient's details",
  bookingRemoved: 'Removed a booking',
};

/** A version of null is the bundled models. */
export type AuditAction =
  | { code: keyof typeof PLAIN_ACTIONS }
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
      days: number[];
    }
  /** Project format 1 recorded actions as sentences. They are kept verbatim, since an audit trail is never rewritten. */
  | { code: 'worded'; text: string };

export const versionName = (id: number | null): string =>
  id === null ? 'the bundled models' : `version ${id}`;

export function describeAction(action: AuditAction): string {
  switch (action.code) {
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
      return `Changed the settings: second read ${second}; grade-then-reveal ${action.gradeThenReveal ? 'on' : 'off'}; days ${action.days.join(', ')}`;
    }
    case 'worded':
      return action.text;
    default:
      return PLAIN_ACTIONS[action.code];
  }
}
