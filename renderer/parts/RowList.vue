<script setup lang="ts" generic="Item extends { id: number }">
import { useWindowSize } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch, watchEffect } from 'vue';

const {
  columns = 1,
  height = 68,
  ...props
} = defineProps<{
  label: string;
  ids: number[];
  rows: Map<number, Item>;
  /** Of the selected item. */ position: number;
  /** What to say if there are no items. */ none: string;
  columns?: number;
  /** Of a row, in pixels. */ height?: number;
}>();
const emit = defineEmits<{
  pick: [event: MouseEvent, id: number, index: number];
  show: [range: [number, number]];
}>();
const scroller = useTemplateRef('scroller');
const { height: windowHeight } = useWindowSize();
const scrolled = ref(0);
const topOf = (index: number): number => Math.floor(index / columns) * height;

/** Only these items exist in the page, however long the list is. */
const first = computed(() => Math.max(0, Math.floor(scrolled.value / height) - 2) * columns);
const last = computed(() => first.value + (Math.ceil(windowHeight.value / height) + 4) * columns);
const inView = computed(() =>
  props.ids.slice(first.value, last.value).flatMap((id, i) => {
    const item = props.rows.get(id);
    return item ? [{ item, index: first.value + i }] : [];
  }),
);
watchEffect(() => emit('show', [first.value, last.value]));

// Also when the list first appears: another screen may have selected a row far down.
watch(
  [scroller, () => props.ids[props.position], () => columns],
  ([list]) => {
    if (!list) return;
    const top = topOf(props.position);
    list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + height - list.clientHeight);
    scrolled.value = list.scrollTop;
  },
  { flush: 'post' },
);
</script>

<template>
  <p v-if="ids.length === 0" class="centred quiet">{{ none }}</p>
  <div
    v-else
    ref="scroller"
    class="scroller"
    tabindex="0"
    role="listbox"
    :aria-label="label"
    @scroll="scrolled = scroller?.scrollTop ?? 0"
  >
    <div class="rows" :style="{ height: `${topOf(ids.length - 1) + height}px` }">
      <div
        v-for="{ item, index } in inView"
        :key="item.id"
        class="row item"
        role="option"
        :aria-selected="index === position"
        :style="{
          top: `${topOf(index)}px`,
          left: `${(100 * (index % columns)) / columns}%`,
          width: `${100 / columns}%`,
          height: `${height}px`,
        }"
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
  padding: 0 8px 0 6px;
  border-left: 3px solid transparent;
  cursor: pointer;
  user-select: none;
}
.item:hover {
  background: #202020;
}
.item[aria-selected='true'] {
  background: var(--raised);
  border-color: var(--accent);
}
</style>
