import type { Eye } from '../../shared/screening/eye.ts';
import { api } from '../engine/client.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { titleOf, type VisitSummary } from '../stores/visits.ts';

export const REFERRAL_STAYS =
  'A referral follows its photos, and stays on the list until they have been read again.';

/** Asks first where that would undo a signature. */
export async function changeEye(
  photo: { id: number; statedEye: Eye | null },
  eye: Eye,
  visit?: VisitSummary,
): Promise<void> {
  const dialogs = useDialogs();
  if (photo.statedEye === eye || !(await dialogs.ensureName())) return;
  if (visit && visit.status !== 'first') {
    const reasons = [
      `The visit of ${titleOf(visit)} has been read. It will have to be read again.`,
      REFERRAL_STAYS,
    ];
    if (!(await dialogs.confirm(`Call this photo a ${eye} eye?`, reasons, 'Change the eye'))) return;
  }
  await api.screening.setEye.mutate({ photoId: photo.id, eye });
}
