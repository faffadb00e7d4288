import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowReactive, shallowRef, watchEffect } from 'vue';
import type { PhotoQuery } from '../../shared/screening/lists.ts';
import { api, type Answers } from '../engine/client.ts';
import { useListing } from './listing.ts';
import { useSession } from './session.ts';

const EVERY_PHOTO: PhotoQuery = { filter: 'all', sort: 'risk', search: '' };

export const useWorklist = defineStore('worklist', () => {
  const query = reactive({ ...EVERY_PHOTO });
  /** Whether the photos fill the screen as a grid. */
  const grid = ref(false);
  const list = useListing({
    query: () => query,
    page: (limit) => api.project.worklist.query({ ...query, limit }),
    rows: (ids) => api.project.entries.query(ids),
  });
  const { ids, position, selectedId } = list;
  const refused = shallowRef<Answers['project']['refused']>([]);
  /** Chosen for export. */
  const ticked = shallowReactive(new Set<number>());
  watchEffect(() => {
    if (list.current.value) selectedId.value ??= ids.value.at(0);
  });

  return {
    ...list,
    query,
    grid,
    ticked,
    refused,
    counts: computed(() => list.page.value?.counts ?? { all: 0, graded: 0, waiting: 0, unseen: 0 }),
    following: computed(() => list.byId.get(ids.value[position.value + 1])),
    clear() {
      list.clear();
      Object.assign(query, EVERY_PHOTO);
      grid.value = false;
      ticked.clear();
      refused.value = [];
    },
    async load() {
      [refused.value] = await Promise.all([
        useSession().allows('screen') ? api.project.refused.query() : [],
        list.load(),
      ]);
    },
    /** From the top, since results that arrive during reading can put an urgent photo above this one. */
    selectUngraded() {
      selectedId.value = list.next(({ grade }) => grade.state === 'none')?.id ?? selectedId.value;
    },
    /** Ticks or unticks a photo, or ticks all from the open one to it. */
    tick(index: number, range = false) {
      const open = position.value < 0 ? index : position.value;
      if (range)
        for (const id of ids.value.slice(Math.min(index, open), Math.max(index, open) + 1)) ticked.add(id);
      else if (!ticked.delete(ids.value[index])) ticked.add(ids.value[index]);
    },
  };
});
