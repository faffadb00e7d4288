import { computed, watch, type ComputedRef, type Ref } from 'vue';
import { byKey } from '../../shared/layers.ts';
import { EYES, unremarkableEye, type Eye } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { api } from '../engine/client.ts';
import { messageOf, useNotices } from '../stores/notices.ts';
import { useVisits, type VisitView } from '../stores/visits.ts';

export interface LoadedVisit {
  visit: VisitView;
  grader: string;
}

// With the status, so that a form left open does not turn into an amendment of what another has since signed.
export const keyOf = ({
  visit,
  grader,
}: {
  visit: Pick<VisitView, 'id' | 'status'>;
  grader: string;
}): string => JSON.stringify([grader, visit.id, visit.status]);

let saving = Promise.resolve();
/** By form, the latest entries that have not been sent. Typing is quicker than the disk. */
const waiting = new Map<string, Parameters<typeof api.screening.keepUnsigned.mutate>[0]>();

function save(loaded: LoadedVisit, read: VisitRead | null): void {
  const [key, { visit, grader }] = [keyOf(loaded), loaded];
  waiting.set(key, { visitId: visit.id, version: visit.version, grader, read });
  saving = saving
    .then(async () => {
      const latest = waiting.get(key);
      waiting.delete(key);
      if (latest) await api.screening.keepUnsigned.mutate(latest);
    })
    .catch((error: unknown) => {
      const text = `What you entered is not kept until you sign. ${messageOf(error)}`;
      useNotices().show({ tone: 'problem', text, topic: 'unsigned' });
    });
}

/** Gives a visit that waits for this grader a form, and keeps its entries in the project. Returns the form's key. */
export function useVisitForm(loaded: Readonly<Ref<LoadedVisit | undefined>>): ComputedRef<string> {
  const { forms } = useVisits();
  const key = computed(() => (loaded.value ? keyOf(loaded.value) : ''));

  watch(
    loaded,
    (now) => {
      if (!now) return;
      const { fields, mine, unsigned } = now.visit;
      const photographed = (eye: Eye): boolean => fields.some((field) => field.eye === eye);
      const blank = {
        eyes: byKey(EYES, (eye) => unremarkableEye(photographed(eye))),
        otherReferral: '',
        note: '',
      };
      const start = unsigned ?? (mine ? blank : null);
      if (start && !forms.has(key.value)) forms.set(key.value, start);
      // The form's eyes follow the photos if those are moved.
      const entered = forms.get(key.value);
      for (const eye of EYES) {
        if (entered && photographed(eye) === (entered.eyes[eye].view === 'missing'))
          entered.eyes[eye] = unremarkableEye(photographed(eye));
      }
    },
    { flush: 'sync' },
  );

  watch([key, () => JSON.stringify(forms.get(key.value) ?? null)], ([now], [before]) => {
    if (now === before && loaded.value?.grader) save(loaded.value, forms.get(now) ?? null);
  });
  return key;
}
