<script setup lang="ts">
import { computed } from 'vue';
import { LAYER_NAMES } from '../../shared/layers.ts';
import { useDrafts } from '../stores/drafts.ts';
import { useNotices } from '../stores/notices.ts';
import type { SavedDraft } from './savedDraft.ts';

const drafts = useDrafts();
const problems = computed(() =>
  drafts.unsaved
    .map((work) => ({ work, saving: work.saving.value }))
    .filter(({ saving }) => saving.state !== 'saving'),
);

async function resolve(work: SavedDraft, keepMine: boolean): Promise<void> {
  for (const layer of await work.resolveConflict(keepMine)) {
    useNotices().show({
      tone: 'problem',
      text: `${LAYER_NAMES[layer]} on ${work.photo.name}: the layer now holds the edits of both windows, so it is not approved. Look at it, and approve it again.`,
    });
  }
}
</script>

<template>
  <div
    v-for="{ work, saving } in problems"
    :key="work.photo.id + work.editing.role"
    class="row alarm"
    role="alert"
  >
    <p v-if="saving.state === 'failed'">
      Your last edits to {{ work.photo.name }} are not saved. {{ saving.cause }} Redfree keeps trying while
      this window is open.
    </p>
    <template v-else>
      <p class="grow">
        {{ work.photo.name }} was changed in another window, so your last edits here are not saved.
      </p>
      <button @click="resolve(work, true)">Add my edits to that version</button>
      <button @click="resolve(work, false)">Drop my edits</button>
    </template>
  </div>
</template>
