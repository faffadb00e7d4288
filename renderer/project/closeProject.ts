import { api } from '../engine/client.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';

export async function closeProject(): Promise<void> {
  const reason =
    'It is shared, so colleagues on other computers will be signed out. What they have entered is kept.';
  if (!useSession().state?.shared || (await useDialogs().confirm('Close the project?', [reason], 'Close it')))
    await api.closeProject.mutate();
}
