<script setup lang="ts" generic="Item extends { id: number }">
import { computed, ref, useTemplateRef, watch, watchEffect } from 'vue';

const ROW = 64;
/** Only these rows exist in the page, however long the list is. */
const ROWS = Math.ceil(screen.height / ROW) + 8;

const props = defineProps<{
  label: string;
  ids: number[];
  rows: Map<number, Item>;
  /** Of the selected item. */ position: number;
}>();
const emit = defineEmits<{
  pick: [event: MouseEvent, id: number, index: number];
  show: [range: [number, number]];
}>();
const scroller = useTemplateRef('scroller');
const first = ref(0);

const inView = computed(() =>
  props.ids.slice(first.value, first.value + ROWS).flatMap((id, i) => {
    const item = props.rows.get(id);
    return item ? [{ item, index: first.value + i }] : [];
  }),
);
watchEffect(() => emit('show', [first.value, first.value + ROWS]));

function onScroll(): void {
  first.value = Math.max(0, Math.floor((scroller.value?.scrollTop ?? 0) / ROW) - 4);
}

// Also when the list first appears: another screen may have selected a row far down.
watch(
  [scroller, () => props.ids[props.position]],
  ([list]) => {
    const top = props.position * ROW;
    if (list) list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + ROW - list.clientHeight);
  },
  { flush: 'post' },
);
</script>

<template>
  <div ref="scroller" class="scroller" tabindex="0" role="listbox" :aria-label="label" @scroll="onScroll">
    <div class="rows" :style="{ height: `${ids.length * ROW}px` }">
      <div
        v-for="{ item, index } in inView"
        :key="item.id"
        class="row item"
        role="option"
        :aria-selected="index === position"
        :style="{ top: `${index * ROW}px`, height: `${ROW}px` }"
        @click="$emit('pick', $event, item.id, index)"
      >
        <slot :item />
      </div>
    </div>
  </div>
</template>

<style scoped>
.scroller {
  flex: 1;
  overflow-y: auto;
  outline-offset: -2px;
}
.rows {
  position: relative;
}
.item {
  position: absolute;
  inset-inline: 0;
  padding: 0 8px 0 6px;
  border-left: 3px solid transparent;
  cursor: pointer;
  user-select: none;
}
.item:hover {
  background: #242424;
}
.item[aria-selected='true'] {
  background: var(--raised);
  border-color: var(--accent);
}
</style>
