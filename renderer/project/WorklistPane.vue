<script setup lang="ts">
import { LayoutGrid, List } from '@lucide/vue';
import { useElementSize } from '@vueuse/core';
import { computed, useTemplateRef, watchEffect } from 'vue';
import { FILTERS_BY_MODEL, PHOTO_FILTERS, PHOTO_SORTS } from '../../shared/screening/lists.ts';
import { codesOf } from '../../shared/words.ts';
import { useKeys } from '../parts/keys.ts';
import ListSearch from '../parts/ListSearch.vue';
import RowList from '../parts/RowList.vue';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import PhotoRow from './PhotoRow.vue';

const TILE = { width: 204, height: 226 };

const worklist = useWorklist();
const session = useSession();
const { width } = useElementSize(useTemplateRef<HTMLElement>('pane'));
const columns = computed(() => (worklist.grid ? Math.max(1, Math.floor(width.value / TILE.width)) : 1));
const filters = computed(() =>
  Object.fromEntries(
    codesOf(PHOTO_FILTERS)
      .filter((code) => !session.modelHidden || !FILTERS_BY_MODEL.includes(code))
      .filter((code) => code !== 'assigned' || session.project?.assigned || worklist.query.filter === code)
      .map((code) => [code, PHOTO_FILTERS[code]]),
  ),
);
const { risk: _, ...blindSorts } = PHOTO_SORTS;
const sorts = computed(() => (session.project?.blind.model ? blindSorts : PHOTO_SORTS));
watchEffect(() => worklist.query.sort in sorts.value || (worklist.query.sort = 'name'));
const inGrid = (): boolean => worklist.grid;
const toggleGrid = (): boolean => (worklist.grid = !worklist.grid);

function onClick({ ctrlKey, metaKey, shiftKey }: MouseEvent, id: number, index: number): void {
  if (ctrlKey || metaKey || shiftKey) worklist.tick(index, shiftKey);
  else worklist.$patch({ selectedId: id, grid: false });
}

useKeys('List', [
  {
    keys: ['Ctrl+Enter'],
    label: 'Tick this photo for export',
    run: () => worklist.tick(worklist.position),
    when: () => worklist.position >= 0,
  },
  {
    keys: ['ArrowDown', 'PageDown'],
    label: 'Next photo',
    run: () => worklist.step(columns.value),
    repeats: true,
  },
  {
    keys: ['ArrowUp', 'PageUp'],
    label: 'Previous photo',
    run: () => worklist.step(-columns.value),
    repeats: true,
  },
  { keys: ['Shift+L'], label: 'Show the photos as a grid or a list', run: toggleGrid },
  {
    keys: ['ArrowLeft', 'ArrowRight'],
    label: '',
    run: (i) => worklist.step(i ? 1 : -1),
    when: inGrid,
    repeats: true,
  },
  { keys: ['Enter', 'Escape'], label: '', run: toggleGrid, when: inGrid },
]);
</script>

<template>
  <component
    :is="worklist.grid ? 'main' : 'nav'"
    ref="pane"
    class="list"
    :class="{ grid: worklist.grid }"
    aria-label="Worklist"
  >
    <header class="stack">
      <ListSearch
        v-model="worklist.query"
        placeholder="Search by file or patient"
        :filters
        :sorts
        @found="worklist.selectFirst"
      />
      <div class="row grow">
        <p v-if="worklist.ticked.size" class="grow small">
          {{ worklist.ticked.size }} ticked ·
          <button class="link" @click="worklist.ticked.clear()">Untick</button>
        </p>
        <p v-else class="grow quiet small">
          {{ worklist.counts.graded }} of {{ worklist.counts.all }} graded
        </p>
        <button class="small" @click="toggleGrid">
          <template v-if="worklist.grid"><List /> List</template
          ><template v-else><LayoutGrid /> Grid</template>
        </button>
      </div>
    </header>
    <RowList
      v-slot="{ item }"
      label="Photos"
      :ids="worklist.ids"
      :rows="worklist.byId"
      :position="worklist.position"
      :columns
      :height="worklist.grid ? TILE.height : undefined"
      :none="worklist.current ? 'No photo matches.' : ''"
      @show="worklist.inView = $event"
      @pick="onClick"
    >
      <PhotoRow :entry="item" :tile="worklist.grid" />
    </RowList>
  </component>
</template>

<style scoped>
.grid {
  background: var(--ground);
}
.grid header {
  flex-direction: row;
  background: var(--panel);
}
.grid header :deep([type='search']) {
  width: 22rem;
}
</style>
