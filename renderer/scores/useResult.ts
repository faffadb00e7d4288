import { onScopeDispose } from 'vue';
import { useLoaded } from '../parts/useLoaded.ts';
import { useSession } from '../stores/session.ts';

/**
 * Loads a result that depends on the models and on who is looking. Labels can change in another window, so it is
 * loaded again, in place, whenever this one regains the focus.
 */
export function useResult<T>(key: () => unknown, load: () => Promise<T>): ReturnType<typeof useLoaded<T>> {
  const session = useSession();
  const loaded = useLoaded(
    () => [key(), session.state?.model, session.state?.grader, session.project?.policy.gradeThenReveal],
    load,
  );
  async function reload(): Promise<void> {
    const shown = loaded.value.value;
    if (shown === undefined) return;
    const fresh = await load().catch(() => shown);
    if (loaded.value.value === shown) loaded.value.value = fresh;
  }
  const onFocus = (): void => void reload();
  window.addEventListener('focus', onFocus);
  onScopeDispose(() => window.removeEventListener('focus', onFocus));
  return loaded;
}
