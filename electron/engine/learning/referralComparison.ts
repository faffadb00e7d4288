// Whether new masks change who is referred. Lesions feed the grade, and vessels decide whether a photo can be graded.
import type { Findings } from '../../../shared/findings.ts';
import type { Referral, ReferralChange, ReferralComparison } from '../../../shared/training.ts';
import { isReferred } from './gradeScores.ts';
import { MOST_HEALTHY_LOST } from './objections.ts';

export function referralOf(findings: Findings): Referral {
  if (findings.status === 'ungradable') return 'ungradable';
  return isReferred({ findings }) ? 'referable' : 'notReferred';
}

/** Only a person's grade can show that a referral was needless, or that a new one is right. */
export function compareReferrals(photos: readonly ReferralChange[]): {
  referrals: ReferralComparison;
  objections: string[];
} {
  const referred = photos.filter(({ before, label }) => before !== 'notReferred' && label !== 'notReferred');
  const lost = referred.filter(({ after }) => after === 'notReferred');
  const passed = photos.filter(
    ({ before, label }) => before === 'notReferred' && (label ?? 'notReferred') === 'notReferred',
  );
  const added = passed.filter(({ after }) => after !== 'notReferred');
  const objections = [];
  if (lost.length > 0)
    objections.push(
      `It would no longer refer ${lost.length} of ${referred.length} photos that are referable or ungradable now, and that no person has cleared.`,
    );
  if (added.length > Math.max(1, MOST_HEALTHY_LOST * passed.length))
    objections.push(
      `It would refer ${added.length} of ${passed.length} photos that neither the model in use nor a person refers.`,
    );
  const changed = photos.filter(({ before, after }) => before !== after);
  return { referrals: { photos: photos.length, changed }, objections };
}
