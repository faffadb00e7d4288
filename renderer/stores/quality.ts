import { defineStore } from 'pinia';
import { reactive, ref, shallowRef, watch } from 'vue';
import type { Answers } from '../engine/client.ts';
import { useSession } from './session.ts';

export type Rate = Answers['quality']['dashboard']['referred'];
export type Cases = Rate['of'];

export const QUALITY_VIEWS = { graders: 'Graders', missed: 'Missed disease', trail: 'Audit trail' };
const EVERYTHING: Record<'from' | 'to' | 'camera' | 'grader', string | null> = {
  from: null,
  to: null,
  camera: null,
  grader: null,
};

/** Kept while a case is open on another screen, so that coming back finds the list as it was. */
export const useQuality = defineStore('quality', () => {
  const session = useSession();
  const view = ref<keyof typeof QUALITY_VIEWS>('graders');
  const filter = reactive({ ...EVERYTHING });
  const opened = shallowRef<{ title: string; lists: Record<string, Cases> }>();
  watch(
    () => [session.project?.key, session.state?.role].join(),
    () => {
      Object.assign(filter, EVERYTHING);
      view.value = 'graders';
      opened.value = undefined;
    },
  );
  return {
    view,
    filter,
    opened,
    open: (title: string, lists: Record<string, Cases>) => (opened.value = { title, lists }),
  };
});

export const inPercent = (share: number): string => `${(100 * share).toFixed(1)}%`;
