<script setup lang="ts" generic="Item extends { id: number }">
import { ref, useTemplateRef, watch } from 'vue';

const ROW = 64;
/** Only these rows exist in the page, however long the list is. */
const ROWS = Math.ceil(screen.height / ROW) + 8;

const props = defineProps<{ label: string; items: Item[]; /** Of the selected item. */ position: number }>();
defineEmits<{ pick: [event: MouseEvent, id: number, index: number] }>();
const scroller = useTemplateRef('scroller');
const first = ref(0);

function onScroll(): void {
  first.value = Math.max(0, Math.floor((scroller.value?.scrollTop ?? 0) / ROW) - 4);
}

watch(
  () => props.items[props.position]?.id,
  () => {
    const [list, top] = [scroller.value, props.position * ROW];
    if (list) list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + ROW - list.clientHeight);
  },
);
</script>

<template>
  <div ref="scroller" class="scroller" tabindex="0" role="listbox" :aria-label="label" @scroll="onScroll">
    <div class="rows" :style="{ height: `${items.length * ROW}px` }">
      <div
        v-for="(item, i) in items.slice(first, first + ROWS)"
        :key="item.id"
        class="row item"
        role="option"
        :aria-selected="first + i === position"
        :style="{ top: `${(first + i) * ROW}px`, height: `${ROW}px` }"
        @click="$emit('pick', $event, item.id, first + i)"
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
