import { useAsyncState } from '@vueuse/core';
import { computed, watch, type ComputedRef, type Ref } from 'vue';
import { messageOf } from '../stores/notices.ts';

export interface Loaded<T> {
  value: Ref<T | undefined>;
  failure: ComputedRef<string | undefined>;
  loading: Ref<boolean>;
  /** Loads it again, and keeps the old value meanwhile. */
  reload: () => Promise<unknown>;
}

/**
 * Loads something whenever `key` changes. A late answer is dropped, and the old value goes at once, so that one
 * photo's data is never shown under another's name. With `keep`, the old value stays until the new one has come.
 */
export function useLoaded<T>(
  key: () => unknown,
  load: () => Promise<T | undefined>,
  { keep = false } = {},
): Loaded<T> {
  const { state, error, isLoading, execute } = useAsyncState<T | undefined>(async () => load(), undefined, {
    resetOnExecute: false,
    // The caller shows `failure`.
    onError: () => undefined,
  });
  watch(
    () => JSON.stringify(key()),
    () => {
      if (!keep) state.value = undefined;
      void execute();
    },
  );
  return {
    value: state,
    failure: computed(() => (error.value === undefined ? undefined : messageOf(error.value))),
    loading: isLoading,
    reload: () => execute(),
  };
}
