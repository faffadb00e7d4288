// A list of which the page holds only a part: the first ids in order, and the rows that are on screen or soon will be.
import {
  computed,
  ref,
  shallowReactive,
  shallowRef,
  watch,
  type ComputedRef,
  type Ref,
  type ShallowRef,
} from 'vue';
import { MOST_ROWS, REORDER_MS } from '../../shared/screening/lists.ts';
import { useSession } from './session.ts';

const FIRST_IDS = 500;
/** Rows kept ready on each side of the selected one, so that a key never waits for the engine. */
const NEAR = 15;

interface Source<Row, Page> {
  page: (limit: number) => Promise<Page>;
  rows: (ids: number[]) => Promise<Row[]>;
  /** Whatever else chooses the page. */
  query?: () => unknown;
}

export interface Listing<Row, Page> {
  page: ShallowRef<Page | undefined>;
  ids: ComputedRef<number[]>;
  byId: Map<number, Row>;
  selectedId: Ref<number | undefined>;
  selected: ComputedRef<Row | undefined>;
  /** -1 where the selected row is not among the ids. */
  position: ComputedRef<number>;
  /** Whether the page answers the query as it stands. */
  current: ComputedRef<boolean>;
  /** The positions on screen, from and to. */
  inView: Ref<[number, number]>;
  /** Rows that are shown outside the list. */
  pinned: Set<number>;
  /** The first row that `wants`, of those that the page says are next. */
  next: (wants: (row: Row) => boolean) => Row | undefined;
  step: (by: number) => void;
  /** Until a search has been answered nothing is selected, so that no key meant for the row sought reaches another. */
  selectFirst: () => void;
  update: (row: Row) => void;
  /** Replaces everything, since any row may have changed. */
  load: () => Promise<void>;
  clear: () => void;
}

export function useListing<Row extends { id: number }, Page extends { ids: number[]; upNext: number[] }>(
  source: Source<Row, Page>,
): Listing<Row, Page> {
  const page = shallowRef<Page>();
  const byId = shallowReactive(new Map<number, Row>());
  const pinned = shallowReactive(new Set<number>());
  const selectedId = ref<number>();
  const inView = ref<[number, number]>([0, 0]);
  const limit = ref(FIRST_IDS);
  const query = computed(() => JSON.stringify(source.query?.() ?? null));
  const answered = ref<string>();
  const ids = computed(() => page.value?.ids ?? []);
  const position = computed(() => ids.value.indexOf(selectedId.value ?? 0));
  /** Answers to what was asked before the last `load` or `clear` are dropped. */
  let era = 0;
  let asked = 0;
  let shown = 0;
  let timer: number | undefined;

  function wanted(from: Page | undefined): number[] {
    const all = from?.ids ?? [];
    const at = Math.max(0, all.indexOf(selectedId.value ?? 0));
    const near = all.slice(Math.max(0, at - NEAR), at + NEAR);
    const rest = [...(from?.upNext ?? []), ...all.slice(...inView.value), ...pinned];
    return [...new Set([selectedId.value ?? [], near, rest].flat())].slice(0, MOST_ROWS);
  }

  async function fill(from: Page | undefined): Promise<void> {
    const began = era;
    const missing = wanted(from).filter((id) => !byId.has(id));
    if (!from || missing.length === 0) return;
    // A row that an event has brought meanwhile is the newer.
    for (const row of await source.rows(missing))
      if (began === era && !byId.has(row.id)) byId.set(row.id, row);
  }

  async function reorder(): Promise<void> {
    const began = era;
    const number = ++asked;
    const key = query.value;
    const fresh = await source.page(limit.value);
    await fill(fresh);
    if (began === era && number > shown) [page.value, answered.value, shown] = [fresh, key, number];
  }

  // If the engine cannot answer, the session says so, and loads everything once it can.
  const quietly = (work: Promise<void>): void => void work.catch(() => undefined);
  watch([query, limit], () => page.value && quietly(reorder()));
  watch(
    () => wanted(page.value).join(),
    () => quietly(fill(page.value)),
  );
  watch(
    () => Math.max(position.value, inView.value[1]) + NEAR > limit.value,
    (nearTheEnd) => nearTheEnd && (limit.value *= 2),
  );

  async function load(): Promise<void> {
    const number = ++asked;
    const key = query.value;
    const length = limit.value;
    const fresh = await source.page(length);
    const sought = wanted(fresh);
    const rows = await source.rows(sought);
    era++;
    byId.clear();
    for (const row of rows) byId.set(row.id, row);
    page.value = fresh;
    answered.value = key;
    shown = number;
    const id = selectedId.value ?? 0;
    if (sought.includes(id) && !byId.has(id)) selectedId.value = undefined;
    quietly(key === query.value && length === limit.value ? fill(fresh) : reorder());
  }

  return {
    page,
    ids,
    byId,
    selectedId,
    position,
    inView,
    pinned,
    load,
    selected: computed(() => byId.get(selectedId.value ?? 0)),
    current: computed(() => answered.value === query.value),
    next: (wants) =>
      (page.value?.upNext ?? [])
        .flatMap((id) => byId.get(id) ?? [])
        .find((row) => row.id !== selectedId.value && wants(row)),
    step(by) {
      selectedId.value = ids.value[position.value + by] ?? selectedId.value;
    },
    selectFirst() {
      selectedId.value = answered.value === query.value ? (ids.value.at(0) ?? selectedId.value) : undefined;
    },
    update(row) {
      byId.set(row.id, row);
      timer ??= window.setTimeout(
        () => {
          timer = undefined;
          quietly(reorder());
        },
        REORDER_MS[useSession().state?.shared ? 'shared' : 'alone'],
      );
    },
    clear() {
      era++;
      for (const each of [byId, pinned]) each.clear();
      page.value = selectedId.value = answered.value = undefined;
      limit.value = FIRST_IDS;
    },
  };
}
