<script setup lang="ts">
import { useTemplateRef, watchEffect } from 'vue';
import { STATUS_NAMES } from '../../shared/screening/wording.ts';
import { useKeys } from '../parts/keys.ts';
import RowList from '../parts/RowList.vue';
import JobList from '../project/JobList.vue';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import RefusedFiles from '../project/RefusedFiles.vue';
import { titleOf, useVisits, type VisitSummary } from '../stores/visits.ts';
import { opinionName } from './wording.ts';
import { LONGEST_SEARCH, VISIT_FILTERS, VISIT_SORTS } from '../../shared/screening/lists.ts';

const visits = useVisits();
const searchBox = useTemplateRef('searchBox');

watchEffect(() => {
  if (visits.current) visits.selectedId ??= visits.ids.at(0);
});

/** Until a search has been answered no visit is open, so that no key meant for the one sought reaches another. */
function openFirst(): void {
  visits.selectedId = visits.current ? (visits.ids.at(0) ?? visits.selectedId) : undefined;
  searchBox.value?.blur();
}

function toneOf(visit: VisitSummary): string {
  const outcome = visit.provisional ?? visit.outcome;
  if (!outcome || outcome.finding === 'routine') return 'quiet';
  return outcome.met.includes('severe') ? 'urgent' : 'caution';
}

function stateOf({ outcome, provisional, status }: VisitSummary): string {
  if (!provisional) return outcome?.outcome ?? STATUS_NAMES[status];
  return `${provisional.outcome} (provisional) · ${STATUS_NAMES[status]}`;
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
        v-model="visits.query.search"
        :maxlength="LONGEST_SEARCH"
        type="search"
        placeholder="Search: /"
        aria-label="Search"
        @keydown.enter.stop="openFirst"
        @keydown.esc="searchBox?.blur()"
      />
      <div class="row">
        <select v-model="visits.query.filter" class="grow" aria-label="Show">
          <option v-for="name in VISIT_FILTERS" :key="name">{{ name }}</option>
        </select>
        <select v-model="visits.query.sort" class="grow" aria-label="Order">
          <option v-for="name in VISIT_SORTS" :key="name">{{ name }}</option>
        </select>
      </div>
      <p class="quiet small">
        {{ visits.page?.counts.mine }} of {{ visits.page?.counts.all }} visits wait for you
      </p>
    </header>
    <JobList />
    <RowList
      v-slot="{ item }"
      label="Visits"
      :ids="visits.ids"
      :rows="visits.byId"
      @show="visits.inView = $event"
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
          {{ stateOf(item) }}
        </p>
        <p class="clip small quiet">
          {{ [item.model && `Model: ${opinionName(item.model)}`, item.date].filter(Boolean).join(' · ') }}
        </p>
      </div>
    </RowList>
    <RefusedFiles />
  </nav>
</template>
