import { computed, onBeforeUnmount, ref, shallowRef, watch, type ComputedRef } from 'vue';
import type { Candidate } from '../../shared/annotation/review.ts';
import type { Wash } from '../../shared/masks/compose.ts';
import { useKeys } from '../parts/keys.ts';

export interface Focus extends Candidate {
  /** Shown in place of the layers. */
  washes?: Wash[];
}

export interface Walk {
  current: ComputedRef<Candidate | undefined>;
  place: ComputedRef<string>;
  toggle: () => void;
  step: (by: 1 | -1) => void;
  /** Moves on to the next that is still open, or ends the walk. */
  decided: () => void;
}

interface Course {
  title: string;
  /** What is open now, in the order to go through it. */
  open: () => Candidate[];
  isOpen: (candidate: Candidate) => boolean;
  /** The walk ends when this changes. */
  subject: () => unknown;
  onLeave: () => void;
}

/** Steps through a list that is fixed at the start, so that correcting a lesion by hand does not move the view. */
export function useWalk({ title, open, isOpen, subject, onLeave }: Course): Walk {
  const items = shallowRef<Candidate[]>([]);
  const index = ref(0);
  const current = computed(() => items.value.at(index.value));
  const walking = (): boolean => current.value !== undefined;
  const stop = (): Candidate[] => (items.value = []);
  const openFlags = computed(() => items.value.map(isOpen));

  function toggle(): void {
    items.value = walking() ? [] : open();
    index.value = 0;
  }

  function step(by: 1 | -1): void {
    index.value = (index.value + by + items.value.length) % items.value.length;
  }

  function decided(): void {
    const after = openFlags.value.indexOf(true, index.value + 1);
    const next = after >= 0 ? after : openFlags.value.indexOf(true);
    if (next < 0) stop();
    else index.value = next;
  }

  // Undoing a decision goes back to its lesion.
  watch(openFlags, (now, before) => {
    const reopened = now.length === before.length ? now.findIndex((flag, i) => flag && !before[i]) : -1;
    if (reopened >= 0) index.value = reopened;
  });
  watch(subject, stop);
  onBeforeUnmount(onLeave);
  useKeys(title, [
    { keys: ['Q'], label: 'Start or stop going through them one by one', run: toggle },
    {
      keys: ['ArrowLeft', 'ArrowRight'],
      label: 'Go back, or skip',
      each: ['Go back', 'Skip this one'],
      run: (i) => step(i ? 1 : -1),
      when: walking,
      repeats: true,
    },
    { keys: ['Escape'], label: 'Stop', run: stop, when: walking },
  ]);

  return {
    current,
    place: computed(() => `${index.value + 1} of ${items.value.length}`),
    toggle,
    step,
    decided,
  };
}
