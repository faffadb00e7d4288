<script setup lang="ts">
import { computed, useTemplateRef, watchEffect } from 'vue';
import { STATUS_NAMES } from '../../shared/screening/wording.ts';
import { useKeys } from '../parts/keys.ts';
import RowList from '../parts/RowList.vue';
import JobList from '../project/JobList.vue';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import RefusedFiles from '../project/RefusedFiles.vue';
import { FILTERS, SORTS, titleOf, useVisits, type VisitSummary } from '../stores/visits.ts';
import { opinionName } from './wording.ts';

const visits = useVisits();
const searchBox = useTemplateRef('searchBox');
const mine = computed(() => visits.all.filter((visit) => visit.mine).length);

watchEffect(() => {
  if (!visits.selected) visits.selectedId = visits.listed.at(0)?.id;
});

function openFirst(): void {
  visits.selectedId = visits.listed.at(0)?.id ?? visits.selectedId;
  searchBox.value?.blur();
}

function toneOf({ outcome }: VisitSummary): string {
  if (!outcome || outcome.finding === 'routine') return 'quiet';
  return outcome.met.includes('severe') ? 'urgent' : 'caution';
}

useKeys('Visits', [
  { keys: ['ArrowDown', 'PageDown'], label: 'Next visit', run: () => visits.step(1), repeats: true },
  { keys: ['ArrowUp', 'PageUp'], label: 'Previous visit', run: () => visits.step(-1), repeats: true },
  { keys: ['Home'], label: 'Top of the list', run: openFirst },
  { keys: ['/'], label: 'Search', run: () => searchBox.value?.select() },
]);
</script>

<template>
  <nav class="list" aria-label="Worklist">
    <header class="stack">
      <input
        ref="searchBox"
        v-model="visits.search"
        type="search"
        placeholder="Search: /"
        aria-label="Search"
        @keydown.enter.stop="openFirst"
        @keydown.esc="searchBox?.blur()"
      />
      <div class="row">
        <select v-model="visits.filter" class="grow" aria-label="Show">
          <option v-for="(_, name) in FILTERS" :key="name">{{ name }}</option>
        </select>
        <select v-model="visits.sort" class="grow" aria-label="Order">
          <option v-for="(_, name) in SORTS" :key="name">{{ name }}</option>
        </select>
      </div>
      <p class="quiet small">{{ mine }} of {{ visits.all.length }} visits wait for you</p>
    </header>
    <JobList />
    <RowList
      v-slot="{ item }"
      label="Visits"
      :items="visits.listed"
      :position="visits.position"
      @pick="(_, id) => (visits.selectedId = id)"
    >
      <PhotoThumbnail :id="item.photos[0].id" :key="item.photos[0].id" />
      <div class="grow">
        <p class="clip">
          {{ titleOf(item) }}
          <span v-if="item.warnings.length" class="caution" :title="item.warnings.join(' ')">⚠</span>
        </p>
        <p class="clip small" :class="toneOf(item)">
          {{ item.outcome?.outcome ?? STATUS_NAMES[item.status] }}
        </p>
        <p class="clip small quiet">
          {{ [item.model && `Model: ${opinionName(item.model)}`, item.date].filter(Boolean).join(' · ') }}
        </p>
      </div>
    </RowList>
    <RefusedFiles />
  </nav>
</template>
