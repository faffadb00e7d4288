import { shallowRef, watch, type ShallowRef } from 'vue';
import { messageOf } from '../stores/notices.ts';

/**
 * Loads something whenever `key` changes. The old value goes at once and a late answer is dropped,
 * so that one photo's data is never shown under another's name.
 */
export function useLoaded<T>(
  key: () => unknown,
  load: () => Promise<T | undefined>,
): { value: ShallowRef<T | undefined>; failure: ShallowRef<string | undefined> } {
  const value = shallowRef<T>();
  const failure = shallowRef<string>();
  let latest = 0;
  watch(
    () => JSON.stringify(key()),
    async () => {
      const mine = ++latest;
      value.value = failure.value = undefined;
      try {
        const loaded = await load();
        if (mine === latest) value.value = loaded;
      } catch (error) {
        if (mine === latest) failure.value = messageOf(error);
      }
    },
    { immediate: true },
  );
  return { value, failure };
}
