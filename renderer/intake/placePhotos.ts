import { api } from '../engine/client.ts';
import { REFERRAL_STAYS } from '../screening/changeEye.ts';
import { useDialogs } from '../stores/dialogs.ts';

/** A visit as it stands in a form: an empty text means none. */
export interface Card {
  patient: string;
  date: string;
  photoIds: number[];
}

/** Asks first about anything that the user might not intend. Returns whether the photos were placed. */
export async function placePhotos(cards: readonly Card[]): Promise<boolean> {
  const dialogs = useDialogs();
  if (!(await dialogs.ensureName())) return false;
  const placements = cards.map(({ patient, date, photoIds }) => ({
    patient: patient.trim() || null,
    date: date || null,
    photoIds,
  }));
  const { joined, reopened, reassigned } = await api.screening.consequences.query(placements);
  const about = (names: string[], sentence: string): string[] =>
    names.length > 0 ? [`${names.join('; ')}: ${sentence}`] : [];
  const reasons = [
    ...about(joined, 'already in the project. Go on only if these photos are of the same person.'),
    ...about(reopened, `the visit has been read, and will have to be read again. ${REFERRAL_STAYS}`),
    ...about(
      reassigned,
      'the visit has been read. Its grades go with it, and its report will be marked as amended.',
    ),
  ];
  const title =
    reopened.length + reassigned.length > 0
      ? 'Change a visit that has been read?'
      : 'Are these the same people?';
  if (reasons.length > 0 && !(await dialogs.confirm(title, reasons, 'Go on'))) return false;
  await api.screening.regroup.mutate(placements);
  return true;
}
