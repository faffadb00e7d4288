import { useDialogs } from '../stores/dialogs.ts';
import { useNotices } from '../stores/notices.ts';

export async function mayErase(whom: string): Promise<boolean> {
  const dialogs = useDialogs();
  const reasons = [
    'All their bookings, visits, photos, grades and masks are deleted from this project. This cannot be undone.',
    'Earlier exports and backups still hold them.',
  ];
  const agreed = (await dialogs.ensureName()) && (await dialogs.confirm(`Erase ${whom}?`, reasons, 'Erase'));
  // Past messages may name them.
  if (agreed) useNotices().forget();
  return agreed;
}
