import { watchThrottled } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowReactive, shallowRef } from 'vue';
import type { VisitQuery } from '../../shared/screening/lists.ts';
import type { Eye, EyeRead } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import type { UnsignedRead } from '../../shared/screening/unsigned.ts';
import { fileName } from '../../shared/words.ts';
import { api, type Answers } from '../engine/client.ts';
import { useListing } from './listing.ts';
import { useSession } from './session.ts';

export type VisitSummary = Answers['screening']['summaries'][number];
export type VisitView = Answers['screening']['visit'];
export type FieldView = VisitView['fields'][number];

export const titleOf = ({ identifier, name, photos }: VisitSummary): string =>
  identifier === null ? fileName(photos[0].name) : `${identifier} ${name}`.trim();

export interface FormState {
  /** The entries as they last came from the project, or were sent to it. */
  json: string;
  fields: string;
  /** Infinity until the project has them. */
  savedAt: number;
  cleared: Partial<Record<Eye, EyeRead>>;
}

const SHARED_PAUSE_MS = 10_000;
const EVERY_VISIT: VisitQuery = { filter: 'all', sort: 'risk', search: '' };

export const useVisits = defineStore('visits', () => {
  const query = reactive<VisitQuery>({ ...EVERY_VISIT });
  const list = useListing({
    query: () => query,
    page: (limit) => api.screening.visits.query({ ...query, limit }),
    rows: (ids) => api.screening.summaries.query(ids),
  });
  const toConfirm = ref(0);
  /** Counts the times that any visit may have changed. */
  const loads = ref(0);
  /** What has been entered and not signed, by grader and visit, so that a look at another visit loses nothing. */
  const forms = reactive(new Map<string, VisitRead>());
  const formStates = shallowReactive(new Map<string, FormState>());
  /** Whether the latest signature went through, once that is known. */
  const signing = shallowRef(Promise.resolve(false));
  const lastSigned = shallowRef<Omit<UnsignedRead, 'cleared'> & { id: number; grader: string }>();
  /** Counts the times that another window has changed the open visit's form. */
  const enteredElsewhere = ref(0);
  /** The visit that Redfree opened for the grader, until it is theirs. One that they chose stays open even if it is taken. */
  const offeredId = ref<number>();
  /** From the top, since results that arrive during reading can put an urgent visit above this one. */
  const upNext = computed(() => list.next(({ mine }) => mine));
  const offer = (id: number | undefined): unknown => (list.selectedId.value = offeredId.value = id);
  const stamp = computed(() =>
    JSON.stringify([loads.value, list.page.value?.counts, list.page.value?.audited]),
  );
  // A team signs every few seconds, and what follows the stamp can take as long to work out.
  const settledStamp = ref(stamp.value);
  const throttle = (): number => (useSession().state?.shared ? SHARED_PAUSE_MS : 0);
  watchThrottled(stamp, (now) => (settledStamp.value = now), { throttle });

  /** Entries that the engine has not had, by project. They outlast a locked screen, and are sent when their grader opens the visit. */
  const unsent = new Map<string, { key: string; read: VisitRead; state: FormState }[]>();

  return {
    ...list,
    query,
    toConfirm,
    loads,
    forms,
    formStates,
    enteredElsewhere,
    signing,
    lastSigned,
    upNext,
    offeredId,
    offer,
    async passOver(taken: number) {
      const next = (await api.screening.visits.query({ ...query, limit: 1 })).upNext.at(0);
      if (next !== undefined && list.selectedId.value === taken) offer(next);
    },
    /** Changes whenever a visit is added, moved, signed or erased. */
    stamp: settledStamp,
    changeProject(from = '', to = '') {
      unsent.set(
        from,
        [...forms].flatMap(([key, read]) => {
          const state = formStates.get(key);
          return state?.savedAt === Infinity ? [{ key, read, state }] : [];
        }),
      );
      list.clear();
      Object.assign(query, EVERY_VISIT);
      toConfirm.value = 0;
      forms.clear();
      formStates.clear();
      lastSigned.value = undefined;
      for (const { key, read, state } of unsent.get(to) ?? []) {
        formStates.set(key, state);
        forms.set(key, read);
      }
    },
    async load() {
      await list.load();
      loads.value++;
      // Only a label and the home page need it, so nothing waits for it.
      api.screening.toConfirm.query().then(
        (count) => (toConfirm.value = count),
        () => undefined,
      );
    },
  };
});
