import { computed, watch, type ComputedRef, type Ref } from 'vue';
import type { Entry } from '../engine/client.ts';
import { loadPhoto, proposalOf } from '../engine/pictures.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDisplay } from '../stores/display.ts';
import { useNotices } from '../stores/notices.ts';
import { useWorklist } from '../stores/worklist.ts';
import type { PhotoPixels } from './photoPixels.ts';

/** Long enough that loading the next photo does not slow the showing of this one. */
const PREFETCH_AFTER_MS = 250;

interface Photo {
  /** As it was taken. */
  plain: Ref<PhotoPixels | undefined>;
  /** In the chosen view, or plain until that is ready. */
  shown: ComputedRef<PhotoPixels | undefined>;
  failure: ComputedRef<string | undefined>;
}

interface Ahead {
  upNext?: () => Entry | undefined;
  alsoPrepare?: (next: Entry) => Promise<unknown>;
}

/** Loads a photo, and then the one that will be wanted next: by default, the next in the worklist. */
export function usePhoto(
  entry: () => { id: number },
  { upNext = () => useWorklist().following, alsoPrepare }: Ahead = {},
): Photo {
  const display = useDisplay();
  const { value: plain, failure } = useLoaded(
    () => entry().id,
    () => loadPhoto(entry().id, 'colour'),
  );
  const viewed = useLoaded(
    () => [entry().id, display.view],
    () => loadPhoto(entry().id, display.view),
  );
  watch(viewed.failure, (cause) => {
    if (cause && display.view !== 'colour') useNotices().fail(`This view could not be made. ${cause}`);
  });
  watch(viewed.value, (photo, _, onCleanup) => {
    const timer = setTimeout(() => {
      const next = upNext();
      if (photo && next)
        void Promise.allSettled([
          loadPhoto(next.id, 'colour'),
          loadPhoto(next.id, display.view),
          proposalOf(next),
          alsoPrepare?.(next),
        ]);
    }, PREFETCH_AFTER_MS);
    onCleanup(() => clearTimeout(timer));
  });
  return { plain, failure, shown: computed(() => viewed.value.value ?? plain.value) };
}
