import { useEventListener } from '@vueuse/core';
import { useLoaded, type Loaded } from '../parts/useLoaded.ts';
import { useSession } from '../stores/session.ts';

/**
 * Loads a result that depends on the models and on who is looking. Labels can change in another window, so it is
 * loaded again, in place, whenever this one regains the focus.
 */
export function useResult<T>(key: () => unknown, load: () => Promise<T>): Loaded<T> {
  const session = useSession();
  const loaded = useLoaded(
    () => [key(), session.state?.model, session.state?.grader, session.project?.policy.gradeThenReveal],
    load,
  );
  useEventListener('focus', () => void loaded.reload());
  return loaded;
}
