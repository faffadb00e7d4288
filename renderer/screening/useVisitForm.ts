import { computed, watch, type ComputedRef, type Ref } from 'vue';
import { byKey } from '../../shared/layers.ts';
import { EYES, unremarkableEye } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { afterMoves, type UnsignedRead } from '../../shared/screening/unsigned.ts';
import { fieldsKey } from '../../shared/screening/workflow.ts';
import { api } from '../engine/client.ts';
import { messageOf, useNotices } from '../stores/notices.ts';
import { useVisits, type FormState, type VisitView } from '../stores/visits.ts';

export interface LoadedVisit {
  visit: VisitView;
  grader: string;
  /** By `performance.now()`. What was saved after this may be missing from it. */
  askedAt: number;
}

// With the status, so that a form left open does not turn into an amendment of what another has since signed.
export const keyOf = ({
  visit,
  grader,
}: {
  visit: Pick<VisitView, 'id' | 'status'>;
  grader: string;
}): string => JSON.stringify([grader, visit.id, visit.status]);

const BLANK: VisitRead = { eyes: byKey(EYES, () => unremarkableEye(false)), otherReferral: '', note: '' };
const UNSENT = '';
let saving = Promise.resolve();

/** Brings back entries that the project no longer holds. */
export function restoreForm(key: string, { read, fields }: Omit<UnsignedRead, 'cleared'>): void {
  const { forms, formStates: states } = useVisits();
  states.set(key, { json: UNSENT, fields, savedAt: Infinity, cleared: {} });
  forms.set(key, read);
}

function save({ visit, grader }: LoadedVisit, state: FormState, json: string): void {
  Object.assign(state, { json, savedAt: Infinity });
  const { fields, cleared } = state;
  saving = saving
    .then(async () => {
      // Typing is quicker than the disk, so only the latest entries are sent.
      if (state.json !== json) return;
      const read = JSON.parse(json) as VisitRead | null;
      const unsigned = read && { read, fields, cleared };
      const { id: visitId, version } = visit;
      const kept = await api.screening.keepUnsigned.mutate({
        visitId,
        version,
        grader,
        unsigned,
      });
      if (state.json === json && (kept || read === null)) state.savedAt = performance.now();
    })
    .catch((error: unknown) => {
      const text = `What you entered is not kept until you sign. ${messageOf(error)}`;
      useNotices().show({ tone: 'problem', text, topic: 'unsigned' });
    });
}

/** The project's entries stand, since another window may have changed them, unless this window's are newer. */
function follow(loaded: LoadedVisit): void {
  const { forms, formStates: states } = useVisits();
  const key = keyOf(loaded);
  const { visit, askedAt } = loaded;
  const fields = fieldsKey(visit.fields);
  const own = forms.get(key);
  const state = states.get(key) ?? { json: 'null', fields, savedAt: 0, cleared: {} };
  const ahead = state.savedAt >= askedAt || (own !== undefined && JSON.stringify(own) !== state.json);
  const entered = ahead ? own && { ...state, read: own } : visit.unsigned;
  const start = entered ?? (visit.mine ? { read: structuredClone(BLANK), fields, cleared: {} } : null);
  const { read = null, cleared = {} } = start ? afterMoves(start, fields) : {};
  const json = JSON.stringify(read);
  // Entries that were sent before the visit's reads changed have been turned away, so they are sent again.
  const unsent = state.savedAt === Infinity && own !== undefined;
  Object.assign(state, { fields, cleared, json: unsent ? UNSENT : ahead ? state.json : json });
  states.delete(key);
  states.set(key, state);
  if (read === null) forms.delete(key);
  else if (json !== JSON.stringify(own)) forms.set(key, read);
}

/**
 * Gives a visit that waits for this grader a form, and keeps its entries in the project. `cleared` holds the entries of
 * each eye that has lost a photo since they were made.
 */
export function useVisitForm(loaded: Readonly<Ref<LoadedVisit | undefined>>): {
  form: ComputedRef<string>;
  cleared: ComputedRef<FormState['cleared']>;
} {
  const { forms, formStates: states } = useVisits();
  const form = computed(() => (loaded.value ? keyOf(loaded.value) : ''));
  watch(loaded, (now) => now && follow(now), { flush: 'sync' });
  watch([form, () => JSON.stringify(forms.get(form.value) ?? null), loaded], ([key, json]) => {
    const state = states.get(key);
    if (loaded.value?.grader && state && json !== state.json) save(loaded.value, state, json);
  });
  return { form, cleared: computed(() => states.get(form.value)?.cleared ?? {}) };
}
