<script setup lang="ts">
import { computed } from 'vue';
import { useDrafts } from '../stores/drafts.ts';
import { useLayers } from '../stores/layers.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import type { SavedDraft } from './savedDraft.ts';

const layerSet = useLayers();
const drafts = useDrafts();
const session = useSession();
const locked = computed(() => Boolean(session.state?.locked));
const problems = computed(() =>
  drafts.unsaved
    .map((work) => ({ work, saving: work.saving.value }))
    .filter(({ saving }) => saving.state !== 'saving'),
);

async function resolve(work: SavedDraft, keepMine: boolean): Promise<void> {
  for (const layer of await work.resolveConflict(keepMine)) {
    useNotices().show({
      tone: 'problem',
      text: `${layerSet.name(layer)} on ${work.photo.name}: the layer now holds the edits of both windows, so it is not approved. Look at it, and approve it again.`,
    });
  }
}
</script>

<template>
  <p v-if="locked && problems.length" class="alarm" role="alert">
    Some edits by {{ problems[0].work.editing.author }} are not saved yet. They will be when that person signs
    in here again.
  </p>
  <div
    v-for="{ work, saving } in locked ? [] : problems"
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
