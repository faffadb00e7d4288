<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue';
import { computed, watchEffect } from 'vue';
import { VISIT_FILTERS, VISIT_SORTS } from '../../shared/screening/lists.ts';
import { isRoutine, isUrgent } from '../../shared/screening/outcome.ts';
import { opinionName, STATUS_NAMES } from '../../shared/screening/wording.ts';
import { useKeys } from '../parts/keys.ts';
import ListSearch from '../parts/ListSearch.vue';
import RowList from '../parts/RowList.vue';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import { longDate } from '../project/wording.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { titleOf, useVisits, type VisitSummary } from '../stores/visits.ts';

const session = useSession();
const visits = useVisits();
const navigation = useNavigation();
const counts = computed(() => visits.page?.counts);

watchEffect(() => {
  if (visits.current && visits.selectedId === undefined) visits.offer(visits.ids.at(0));
});

function toneOf(visit: VisitSummary): string {
  const outcome = visit.provisional ?? visit.outcome;
  if (!outcome) return '';
  if (isRoutine(outcome)) return 'good';
  return isUrgent(outcome) ? 'urgent' : 'caution';
}

function stateOf({ outcome, provisional, status }: VisitSummary): string {
  return provisional?.outcome ?? outcome?.outcome ?? STATUS_NAMES[status];
}

function detailOf({ provisional, status, model, takenBy }: VisitSummary): string {
  if (takenBy) return `${takenBy} is reading it`;
  if (provisional) return `Provisional · ${STATUS_NAMES[status]}`;
  return model ? `Model: ${opinionName(model)}` : '';
}

useKeys('List', [
  { keys: ['ArrowDown', 'PageDown'], label: 'Next visit', run: () => visits.step(1), repeats: true },
  { keys: ['ArrowUp', 'PageUp'], label: 'Previous visit', run: () => visits.step(-1), repeats: true },
  { keys: ['Home'], label: 'Top of the list', run: visits.selectFirst },
]);
</script>

<template>
  <nav class="list" aria-label="Worklist">
    <header class="stack">
      <ListSearch
        v-model="visits.query"
        placeholder="Search by patient or date"
        :filters="VISIT_FILTERS"
        :sorts="VISIT_SORTS"
        @found="visits.selectFirst"
      />
      <p v-if="counts" class="quiet small">{{ counts.mine }} of {{ counts.all }} visits wait for you</p>
      <button
        v-if="counts?.mine === 0 && counts.signed > 0 && session.allows('administer')"
        class="primary"
        @click="navigation.export('reports')"
      >
        Export the reports
      </button>
    </header>
    <RowList
      v-slot="{ item }"
      label="Visits"
      :ids="visits.ids"
      :rows="visits.byId"
      :position="visits.position"
      :none="visits.current ? 'No visit matches.' : ''"
      @show="visits.inView = $event"
      @pick="(_, id) => (visits.selectedId = id)"
    >
      <PhotoThumbnail :id="item.photos[0].id" :key="item.photos[0].id" class="thumbnail" />
      <div class="grow">
        <p class="row">
          <span class="clip who" :title="titleOf(item)">{{ titleOf(item) }}</span>
          <span
            v-if="item.warnings.length"
            class="row caution small"
            role="img"
            aria-label="Has a warning"
            :title="item.warnings.join(' ')"
            ><TriangleAlert
          /></span>
        </p>
        <p class="clip small" :class="toneOf(item)">{{ stateOf(item) }}</p>
        <p class="row small quiet">
          <span class="grow clip">{{ detailOf(item) }}</span>
          <span v-if="!item.provisional" class="date">{{ longDate(item.date) }}</span>
        </p>
      </div>
    </RowList>
  </nav>
</template>

<style scoped>
.who {
  font-weight: 500;
}
.date {
  font-size: 0.85rem;
}
/* A narrow list has no room for it beside the outcome. */
@media (max-width: 1699px) {
  .thumbnail {
    display: none;
  }
}
</style>
