import { until } from '@vueuse/core';
import { defineStore } from 'pinia';
import { shallowRef, watch } from 'vue';
import { api, desktop } from '../engine/client.ts';
import { useAccount } from './account.ts';
import { useDrafts } from './drafts.ts';
import { useSession } from './session.ts';

const SAVING_MS = 3000;

export type Question =
  | { kind: 'text'; title: string; hint: string; initial: string }
  | { kind: 'folder'; title: string }
  | { kind: 'confirm'; title: string; reasons: string[]; action: string };

/** Questions that any part of the page can put to the user. An answer of null means that they cancelled. */
export const useDialogs = defineStore('dialogs', () => {
  const open = shallowRef<Question & { answer: (value: string | null) => void }>();

  function ask(question: Question): Promise<string | null> {
    open.value?.answer(null);
    return new Promise((resolve) => {
      open.value = {
        ...question,
        answer(value) {
          open.value = undefined;
          resolve(value);
        },
      };
    });
  }

  async function chooseFolder(title: string): Promise<string | null> {
    return desktop ? ((await desktop.choose('folder')).at(0) ?? null) : ask({ kind: 'folder', title });
  }

  async function confirm(title: string, reasons: string[], action: string): Promise<boolean> {
    return (await ask({ kind: 'confirm', title, reasons, action })) !== null;
  }

  async function askName(): Promise<boolean> {
    const initial = useSession().state?.grader ?? '';
    const name = await ask({
      kind: 'text',
      title: 'Your name',
      hint: 'It is recorded with your work.',
      initial,
    });
    if (name !== null) await api.setGrader.mutate(name);
    return name !== null;
  }

  /** Lets someone else work in this window. */
  async function handOver(): Promise<void> {
    if (!useSession().state?.role) {
      await askName();
      return;
    }
    const drafts = useDrafts();
    await until(() => drafts.unsaved.length).toBe(0, { timeout: SAVING_MS });
    if (drafts.unsaved.length > 0)
      throw new Error(
        'You are still signed in, because some of your edits are not saved. Sign out once they are.',
      );
    useAccount().signOut();
  }

  // A question may name a patient, and must not outlast a locked screen.
  watch(
    () => useSession().state?.locked,
    () => open.value?.answer(null),
  );

  /** Whether the work that follows has an author. */
  async function ensureName(): Promise<boolean> {
    return Boolean(useSession().state?.grader) || askName();
  }

  return { open, ask, confirm, chooseFolder, askName, handOver, ensureName };
});
