<script setup lang="ts">
import { Send } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { LONGEST_SEARCH } from '../../shared/screening/lists.ts';
import { codesOf, counted } from '../../shared/words.ts';
import { api, type Answers } from '../engine/client.ts';
import EmptyState from '../parts/EmptyState.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import { longDate } from '../project/wording.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';

type Row = Answers['screening']['referrals']['rows'][number];

const AT_A_TIME = 200;
const COLUMNS = [
  'Patient',
  'Outcome',
  'Due by',
  'Right eye',
  'Left eye',
  'Maculopathy',
  'Cause, findings and notes',
  'Status',
];
const MACULOPATHY: Partial<Record<string, string>> = {
  right: 'Right eye',
  left: 'Left eye',
  both: 'Both eyes',
};
const FILTERS = {
  All: () => true,
  Urgent: ({ urgent }) => urgent,
  Maculopathy: ({ maculopathy }) => maculopathy in MACULOPATHY,
  'Other cause': ({ other_cause }) => other_cause !== '',
  Provisional: ({ provisional }) => provisional,
} satisfies Record<string, (row: Row) => boolean>;

const session = useSession();
const visits = useVisits();
const navigation = useNavigation();
const { value: list, failure } = useLoaded(
  () => visits.stamp,
  () => api.screening.referrals.query(),
  { keep: true },
);
const filter = ref<keyof typeof FILTERS>('All');
const search = ref('');
const shown = ref(AT_A_TIME);
watch([filter, search], () => (shown.value = AT_A_TIME));

const found = computed(() => {
  const words = search.value.toLowerCase().split(/\s+/);
  return (list.value?.rows ?? []).filter((row) => {
    const text = [row.patient, row.name, row.photo, row.outcome, row.other_cause, row.findings, row.note]
      .join(' ')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  });
});
const rows = computed(() => found.value.filter(FILTERS[filter.value]));
</script>

<template>
  <main class="page" tabindex="0">
    <div class="row">
      <div class="grow">
        <h2 class="title">Referrals</h2>
        <p class="quiet">Everyone who needs more than routine recall, with the most urgent first.</p>
      </div>
      <button v-if="session.allows('administer')" class="primary" @click="navigation.export('reports')">
        Export the whole list and the reports
      </button>
    </div>
    <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
    <p v-else-if="list && !list.complete" class="note caution" role="status">
      This list is not complete, because some visits have no final read. {{ list.note }}
    </p>
    <section v-if="list?.rows.length" class="card" aria-label="Referral list">
      <div class="row" role="group" aria-label="Show">
        <button
          v-for="name in codesOf(FILTERS)"
          :key="name"
          :aria-pressed="filter === name"
          @click="filter = name"
        >
          {{ name }} <span class="quiet">{{ found.filter(FILTERS[name]).length }}</span>
        </button>
        <span class="grow" />
        <input
          v-model="search"
          type="search"
          aria-label="Search"
          placeholder="Search"
          :maxlength="LONGEST_SEARCH"
        />
      </div>
      <table v-if="rows.length" class="ruled">
        <tr>
          <th v-for="name in COLUMNS" :key="name" scope="col">{{ name }}</th>
        </tr>
        <tr v-for="row in rows.slice(0, shown)" :key="row.visitId">
          <td>
            <button class="link" :title="row.photo" @click="navigation.openVisit(row.visitId)">
              {{ row.patient }} {{ row.name }}
            </button>
          </td>
          <td :class="{ urgent: row.urgent }">{{ row.outcome }}</td>
          <td class="unbroken">{{ longDate(row.due) }}</td>
          <td>{{ row.right_eye }}</td>
          <td>{{ row.left_eye }}</td>
          <td class="unbroken">
            <span v-if="MACULOPATHY[row.maculopathy]" class="badge caution">{{
              MACULOPATHY[row.maculopathy]
            }}</span>
            <span v-else class="quiet">{{ row.maculopathy }}</span>
          </td>
          <td class="words">
            <p>{{ row.other_cause }}</p>
            <p v-if="row.override_reason" class="small caution">Overridden: {{ row.override_reason }}</p>
            <p class="small quiet">{{ row.findings }}</p>
            <p class="small quiet">{{ row.note }}</p>
          </td>
          <td :class="{ caution: row.provisional }">{{ row.status }}</td>
        </tr>
      </table>
      <p v-else class="quiet">No referral matches.</p>
      <p v-if="rows.length > shown">
        <button @click="shown += AT_A_TIME">Show more of the {{ counted(rows.length, 'referral') }}</button>
      </p>
    </section>
    <EmptyState
      v-else-if="list"
      :icon="Send"
      title="Nobody has been referred yet"
      text="A patient appears here as soon as a signed read calls for a referral or for new photos."
    >
      <button @click="navigation.go('visits')">Go to Visits</button>
    </EmptyState>
  </main>
</template>

<style scoped>
.words {
  width: 24%;
  white-space: pre-line;
  overflow-wrap: anywhere;
}
.unbroken {
  white-space: nowrap;
}
td button.link {
  white-space: normal;
}
</style>
