import { ref, type Ref } from 'vue';
import { messageOf } from '../stores/notices.ts';

/** For a form: one request at a time, and its failure to show beside the button. */
export function useSubmit(send: () => Promise<unknown>): {
  submit: () => Promise<void>;
  busy: Ref<boolean>;
  problem: Ref<string>;
} {
  const busy = ref(false);
  const problem = ref('');
  async function submit(): Promise<void> {
    if (busy.value) return;
    busy.value = true;
    problem.value = '';
    await send().catch((error: unknown) => (problem.value = messageOf(error)));
    busy.value = false;
  }
  return { submit, busy, problem };
}
