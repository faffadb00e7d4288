<script setup lang="ts">
import { computed } from 'vue';
import { useDrafts } from '../stores/drafts.ts';

const drafts = useDrafts();
const problems = computed(() =>
  drafts.unsaved
    .map((work) => ({ work, saving: work.saving.value }))
    .filter(({ saving }) => saving.state !== 'saving'),
);
</script>

<template>
  <div
    v-for="{ work, saving } in problems"
    :key="work.entry.id + work.editing.role"
    class="row alarm"
    role="alert"
  >
    <p v-if="saving.state === 'failed'">
      Your last edits to {{ work.entry.name }} are not saved. {{ saving.cause }} Redfree keeps trying while
      this window is open.
    </p>
    <template v-else>
      <p class="grow">
        {{ work.entry.name }} was changed in another window, so your last edits here are not saved.
      </p>
      <button @click="drafts.settle(work, true)">Add my edits to that version</button>
      <button @click="drafts.settle(work, false)">Drop my edits</button>
    </template>
  </div>
</template>
