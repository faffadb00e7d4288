import { useDialogs } from '../stores/dialogs.ts';

export async function mayErase(whom: string): Promise<boolean> {
  const dialogs = useDialogs();
  const reasons = [
    'All their bookings, visits, photos, grades and masks go from this project, for good.',
    'Exports and copies made earlier are not reached.',
  ];
  return (await dialogs.ensureName()) && dialogs.confirm(`Erase ${whom}?`, reasons, 'Erase');
}
