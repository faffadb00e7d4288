import { api } from '../engine/client.ts';
import { useNotices } from '../stores/notices.ts';
import { useVisits } from '../stores/visits.ts';
import { keyOf, restoreForm } from './useVisitForm.ts';

const RESTARTED =
  'Your signature was taken back. The first read has been shown, so yours now counts as a first read, and another grader reads after you.';

/** Goes back to the visit, with what had been entered if it was the last one signed. */
export async function takeBack(visitId: number): Promise<void> {
  const visits = useVisits();
  const last = visits.lastSigned;
  const { visit, restarted } = await api.screening.takeBack.mutate(visitId);
  if (last?.id === visitId) restoreForm(keyOf({ visit, grader: last.grader }), last);
  visits.lastSigned = undefined;
  visits.selectedId = visitId;
  useNotices().show({
    tone: 'info',
    text: restarted ? RESTARTED : 'Your signature was taken back.',
    topic: 'signed',
  });
}

/** A wrong key is noticed at once, often while its signature is on its way. That one is meant, not the one before. */
export async function takeBackLast(): Promise<void> {
  const visits = useVisits();
  if ((await visits.signing) && visits.lastSigned) await takeBack(visits.lastSigned.id);
}
