import { api } from '../engine/client.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNotices } from '../stores/notices.ts';
import { useVisits } from '../stores/visits.ts';
import { keyOf, restoreForm } from './useVisitForm.ts';

const RESTARTS = [
  'You have now seen the first read, so you cannot give a blind second read again.',
  'Both reads are set aside. Your next one counts as the first read, and another grader must read after you.',
];

const LETTERS_STAND =
  'Those who got them will act on them. Corrected letters are due only once the visit has a final read again.';

/** Goes back to the visit, with what had been entered if it was the last one signed. */
export async function takeBack(visitId: number): Promise<void> {
  const visits = useVisits();
  const last = visits.lastSigned;
  const { signatures } = await api.screening.visit.query(visitId);
  if (
    signatures.at(-1)?.stage === 'second' &&
    !(await useDialogs().confirm('Take your second read back?', RESTARTS, 'Take it back'))
  )
    return;
  const wereSent = (await api.letters.ofVisit.query(visitId)).some(({ sent }) => sent);
  if (
    wereSent &&
    !(await useDialogs().confirm('Letters about this visit have been sent', [LETTERS_STAND], 'Take it back'))
  )
    return;
  const { visit, restarted } = await api.screening.takeBack.mutate(visitId);
  if (last?.id === visitId) restoreForm(keyOf({ visit, grader: last.grader }), last);
  visits.lastSigned = undefined;
  visits.selectedId = visitId;
  useNotices().show({
    tone: 'info',
    text: `Your signature was taken back.${restarted ? ' The reads of this visit start again.' : ''}`,
    topic: 'signed',
  });
}

/** A wrong key is noticed at once, often while its signature is on its way. That one is meant, not the one before. */
export async function takeBackLast(): Promise<void> {
  const visits = useVisits();
  if ((await visits.signing) && visits.lastSigned) await takeBack(visits.lastSigned.id);
}
