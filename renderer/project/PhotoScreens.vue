<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { RouterView } from 'vue-router';
import EmptyState from '../parts/EmptyState.vue';
import { useLayers } from '../stores/layers.ts';
import { useWorklist } from '../stores/worklist.ts';
import ImportInvitation from './ImportInvitation.vue';
import WorklistPane from './WorklistPane.vue';

const layers = useLayers();
const worklist = useWorklist();
</script>

<template>
  <main v-if="worklist.page?.counts.all === 0" class="page"><ImportInvitation /></main>
  <template v-else>
    <WorklistPane />
    <template v-if="!worklist.grid">
      <RouterView v-if="worklist.selected" v-slot="{ Component }">
        <component :is="Component" :key="layers.revision" :entry="worklist.selected" />
      </RouterView>
      <main v-else class="page">
        <EmptyState
          v-if="worklist.current && !worklist.ids.length"
          :icon="SearchX"
          title="No photo matches"
          text="Clear the search, or show all photos."
        />
      </main>
    </template>
  </template>
</template>
