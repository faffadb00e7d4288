import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef, watchEffect } from 'vue';
import { api, type Answers } from '../engine/client.ts';
import { useListing } from './listing.ts';

export const useWorklist = defineStore('worklist', () => {
  const list = useListing({
    page: (limit) => api.project.worklist.query(limit),
    rows: (ids) => api.project.entries.query(ids),
  });
  const { ids, position, selectedId } = list;
  const refused = shallowRef<Answers['project']['refused']>([]);
  /** Chosen for export. */
  const ticked = shallowReactive(new Set<number>());
  watchEffect(() => (selectedId.value ??= ids.value.at(0)));

  return {
    ...list,
    ticked,
    refused,
    counts: computed(() => list.page.value?.counts ?? { all: 0, graded: 0, waiting: 0, unseen: 0 }),
    following: computed(() => list.byId.get(ids.value[position.value + 1])),
    clear() {
      list.clear();
      ticked.clear();
      refused.value = [];
    },
    async load() {
      [refused.value] = await Promise.all([api.project.refused.query(), list.load()]);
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
