import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowReactive, shallowRef } from 'vue';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { api, type Answers } from '../engine/client.ts';

export type VisitSummary = Answers['screening']['visits'][number];
export type VisitView = Answers['screening']['visit'];
export type FieldView = VisitView['fields'][number];

export const FILTERS = {
  All: () => true,
  'Mine to read': ({ mine }) => mine,
  Unread: ({ status }) => status === 'first',
  'Second read': ({ status }) => status === 'second',
  Arbitration: ({ status }) => status === 'arbitration',
  Signed: ({ status }) => status === 'signed',
  Referred: ({ outcome }) => outcome !== null && outcome.finding !== 'routine',
  Flagged: ({ warnings, identifier }) => warnings.length > 0 || identifier === null,
} satisfies Record<string, (visit: VisitSummary) => boolean>;

const collate = new Intl.Collator(undefined, { numeric: true }).compare;

export const SORTS = {
  'By risk': (a, b) => Number(b.mine) - Number(a.mine) || b.risk - a.risk,
  'By patient': (a, b) => collate(a.identifier ?? '', b.identifier ?? ''),
  'By date': (a, b) => collate(b.date ?? '', a.date ?? ''),
} satisfies Record<string, (a: VisitSummary, b: VisitSummary) => number>;

export const titleOf = ({ identifier, name, photos }: VisitSummary): string =>
  identifier === null ? photos[0].name : `${identifier} ${name}`.trim();

export function matches(visit: VisitSummary, search: string): boolean {
  const text = [visit.identifier, visit.name, visit.date, ...visit.photos.map(({ name }) => name)]
    .join(' ')
    .toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const useVisits = defineStore('visits', () => {
  const byId = shallowReactive(new Map<number, VisitSummary>());
  const intake = shallowRef<Answers['screening']['intake']>();
  const search = ref('');
  const filter = ref<keyof typeof FILTERS>('All');
  const sort = ref<keyof typeof SORTS>('By risk');
  const selectedId = ref<number>();
  /** What has been entered and not signed, by grader and visit, so that a look at another visit loses nothing. */
  const forms = reactive(new Map<string, VisitRead>());
  /** Whether the latest signature went through, once that is known. */
  const signing = shallowRef(Promise.resolve(false));
  const lastSigned = shallowRef<{ id: number; form: string; read: VisitRead }>();

  const all = computed(() => [...byId.values()]);
  const listed = computed(() =>
    all.value
      .filter((visit) => FILTERS[filter.value](visit) && matches(visit, search.value))
      .sort((a, b) => SORTS[sort.value](a, b) || a.id - b.id),
  );
  const position = computed(() => listed.value.findIndex(({ id }) => id === selectedId.value));
  const selected = computed(() => byId.get(selectedId.value ?? 0));
  /** From the top, since results that arrive during reading can put an urgent visit above this one. */
  const upNext = computed(() => listed.value.find(({ id, mine }) => mine && id !== selectedId.value));

  function update(visit: VisitSummary): void {
    byId.set(visit.id, visit);
  }

  function clear(): void {
    byId.clear();
    forms.clear();
    intake.value = selectedId.value = lastSigned.value = undefined;
  }

  async function load(): Promise<void> {
    const [visits, waiting] = await Promise.all([api.screening.visits.query(), api.screening.intake.query()]);
    byId.clear();
    visits.forEach(update);
    intake.value = waiting;
  }

  function step(by: 1 | -1): void {
    selectedId.value = listed.value[position.value + by]?.id ?? selectedId.value;
  }

  return {
    all,
    listed,
    intake,
    search,
    filter,
    sort,
    selectedId,
    selected,
    position,
    upNext,
    forms,
    signing,
    lastSigned,
    update,
    clear,
    load,
    step,
  };
});
