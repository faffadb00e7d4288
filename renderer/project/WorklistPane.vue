<script setup lang="ts">
import { STATE_NAMES } from '../../shared/decisions/wording.ts';
import { useKeys } from '../parts/keys.ts';
import { useWorklist } from '../stores/worklist.ts';
import JobList from './JobList.vue';
import PhotoThumbnail from './PhotoThumbnail.vue';
import RefusedFiles from './RefusedFiles.vue';
import { headline, maskStatus, stateTone } from './wording.ts';
import { useSession } from '../stores/session.ts';
import type { Entry } from '../engine/client.ts';
import RowList from '../parts/RowList.vue';

const worklist = useWorklist();
const session = useSession();
const fileOf = ({ name }: Entry): string => name.slice(name.lastIndexOf('/') + 1);
const detailOf = (entry: Entry): string =>
  [maskStatus(entry).text, entry.name.slice(0, Math.max(0, entry.name.lastIndexOf('/')))]
    .filter(Boolean)
    .join(' · ');
const verdictOf = ({ grade }: Entry): string => String(grade.inForce?.verdict).replace('ungradable', 'U');

function onClick({ ctrlKey, metaKey, shiftKey }: MouseEvent, id: number, index: number): void {
  if (ctrlKey || metaKey || shiftKey) worklist.tick(index, shiftKey);
  else worklist.selectedId = id;
}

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
  <nav class="list" aria-label="Worklist">
    <header class="row">
      <h2 class="grow">Highest risk first</h2>
      <span class="quiet small">{{ worklist.counts.graded }} of {{ worklist.counts.all }} graded</span>
    </header>
    <JobList />
    <RowList
      v-slot="{ item }"
      label="Photos"
      :ids="worklist.ids"
      :rows="worklist.byId"
      @show="worklist.inView = $event"
      :position="worklist.position"
      @pick="onClick"
    >
      <PhotoThumbnail :id="item.id" />
      <span v-if="worklist.ticked.has(item.id)" class="ticked">✓</span>
      <div class="grow" :title="item.name">
        <p class="clip">{{ fileOf(item) }}</p>
        <p v-if="!session.modelHidden" class="clip small" :class="headline(item).tone">
          {{ headline(item).text }}
        </p>
        <p class="clip small" :class="maskStatus(item).tone" :title="detailOf(item)">{{ detailOf(item) }}</p>
      </div>
      <span
        v-if="item.grade.inForce"
        class="verdict"
        :title="`Final grade, by ${item.grade.inForce.author}`"
        >{{ verdictOf(item) }}</span
      >
      <span v-else-if="item.grade.state !== 'none'" class="small state" :class="stateTone(item.grade.state)"
        >Grade {{ STATE_NAMES[item.grade.state].toLowerCase() }}</span
      >
    </RowList>
    <RefusedFiles />
  </nav>
</template>

<style scoped>
.ticked {
  position: absolute;
  left: 8px;
  top: 7px;
  padding: 0 4px;
  color: #06231a;
  background: var(--accent);
  border-radius: 3px;
}
.state {
  width: min-content;
  text-align: right;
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
