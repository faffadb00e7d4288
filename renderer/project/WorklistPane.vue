<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue';
import { finalRead } from '../../shared/reads.ts';
import { useKeys } from '../parts/keys.ts';
import { useWorklist } from '../stores/worklist.ts';
import JobList from './JobList.vue';
import PhotoThumbnail from './PhotoThumbnail.vue';
import RefusedFiles from './RefusedFiles.vue';
import { headline, maskStatus } from './wording.ts';
import { useSession } from '../stores/session.ts';

const ROW = 64;
/** Only these rows exist in the page, however long the list is. */
const ROWS = Math.ceil(screen.height / ROW) + 8;

const worklist = useWorklist();
const session = useSession();
const scroller = useTemplateRef('scroller');
const first = ref(0);
const graded = computed(() => worklist.entries.filter(({ reads }) => reads.length > 0).length);
const rows = computed(() =>
  worklist.entries.slice(first.value, first.value + ROWS).map((entry, i) => ({
    entry,
    index: first.value + i,
    model: session.state?.blankStart ? undefined : headline(entry),
    masks: maskStatus(entry),
    verdict: finalRead(entry.reads)?.verdict,
    file: entry.name.slice(entry.name.lastIndexOf('/') + 1),
    folder: entry.name.slice(0, Math.max(0, entry.name.lastIndexOf('/'))),
  })),
);

function onClick({ ctrlKey, metaKey, shiftKey }: MouseEvent, id: number, index: number): void {
  if (ctrlKey || metaKey || shiftKey) worklist.tick(index, shiftKey);
  else worklist.selectedId = id;
}

function onScroll(): void {
  first.value = Math.max(0, Math.floor((scroller.value?.scrollTop ?? 0) / ROW) - 4);
}

watch(
  () => worklist.selectedId,
  () => {
    const list = scroller.value;
    const top = worklist.position * ROW;
    if (list) list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + ROW - list.clientHeight);
  },
);

useKeys('Worklist', [
  {
    keys: ['Ctrl+Enter'],
    label: 'Tick for export',
    run: () => worklist.tick(worklist.position),
    when: () => worklist.position >= 0,
  },
  {
    keys: ['ArrowDown', 'PageDown'],
    label: 'Next photo',
    run: () => {
      worklist.step(1);
    },
    repeats: true,
  },
  {
    keys: ['ArrowUp', 'PageUp'],
    label: 'Previous photo',
    run: () => {
      worklist.step(-1);
    },
    repeats: true,
  },
]);
</script>

<template>
  <nav aria-label="Worklist">
    <header class="row">
      <h2 class="grow">Highest risk first</h2>
      <span class="quiet small">{{ graded }} of {{ worklist.entries.length }} graded</span>
    </header>
    <JobList />
    <div ref="scroller" class="scroller" tabindex="0" role="listbox" aria-label="Photos" @scroll="onScroll">
      <div class="rows" :style="{ height: `${worklist.entries.length * ROW}px` }">
        <div
          v-for="{ entry, index, model, masks, verdict, file, folder } in rows"
          :key="entry.id"
          class="row entry"
          role="option"
          :aria-selected="entry.id === worklist.selectedId"
          :title="entry.name"
          :style="{ top: `${index * ROW}px`, height: `${ROW}px` }"
          :class="{ ticked: worklist.ticked.has(entry.id) }"
          @click="onClick($event, entry.id, index)"
        >
          <PhotoThumbnail :id="entry.id" />
          <div class="grow">
            <p class="clip">{{ file }}</p>
            <p v-if="model" class="clip small" :class="model.tone">{{ model.text }}</p>
            <p class="clip small quiet">{{ [masks, folder].filter(Boolean).join(' · ') }}</p>
          </div>
          <span v-if="verdict !== undefined" class="verdict" title="Grader's grade">{{
            verdict === 'ungradable' ? 'U' : verdict
          }}</span>
        </div>
      </div>
    </div>
    <RefusedFiles />
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  min-height: 0;
  background: var(--panel);
  border-right: 1px solid var(--line);
}
header {
  padding: 10px;
  border-bottom: 1px solid var(--line);
}
.scroller {
  flex: 1;
  overflow-y: auto;
  outline-offset: -2px;
}
.rows {
  position: relative;
}
.entry {
  position: absolute;
  inset-inline: 0;
  padding: 0 8px 0 6px;
  border-left: 3px solid transparent;
  cursor: pointer;
  line-height: 1.3;
  user-select: none;
}
.entry:hover {
  background: #242424;
}
.entry[aria-selected='true'] {
  background: var(--raised);
  border-color: var(--accent);
}

.ticked::after {
  content: '✓';
  position: absolute;
  left: 8px;
  top: 7px;
  padding: 0 4px;
  color: #06231a;
  background: var(--accent);
  border-radius: 3px;
}
.verdict {
  width: 24px;
  line-height: 22px;
  text-align: center;
  font-weight: 600;
  color: var(--accent);
  border: 1px solid;
  border-radius: 50%;
}
</style>
