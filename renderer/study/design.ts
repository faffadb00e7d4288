import { api } from '../engine/client.ts';
import { useDialogs } from '../stores/dialogs.ts';

type Change = Parameters<typeof api.study.design.mutate>[0];

/** Saves a control's change. If that fails or is cancelled, the control goes back to what is stored. */
export async function changeDesign(
  { target }: Event,
  change: (input: HTMLInputElement) => Change,
  undo: (input: HTMLInputElement) => unknown,
): Promise<void> {
  if (!(target instanceof HTMLInputElement)) return;
  const wanted = change(target);
  let saved = false;
  try {
    if (await useDialogs().ensureName()) saved = await api.study.design.mutate(wanted).then(() => true);
  } finally {
    if (!saved) undo(target);
  }
}

export const untick = (input: HTMLInputElement): boolean => (input.checked = !input.checked);
