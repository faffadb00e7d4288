<script setup lang="ts">
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useVisits } from '../stores/visits.ts';
import JobList from '../project/JobList.vue';

defineEmits<{ open: [visitId: number]; export: [] }>();
const visits = useVisits();
const { value: list, failure } = useLoaded(
  () => visits.stamp,
  () => api.screening.referrals.query(),
);
</script>

<template>
  <main class="page stack">
    <div class="row">
      <p class="grow" :class="{ caution: !list?.complete }" role="status">{{ failure ?? list?.note }}</p>
      <button class="primary" @click="$emit('export')">Export the list and reports <kbd>Ctrl+E</kbd></button>
    </div>
    <div class="row"><JobList /></div>
    <table v-if="list?.rows.length">
      <tr>
        <th
          v-for="name in [
            'Patient',
            'Outcome',
            'Due',
            'Right eye',
            'Left eye',
            'Cause, findings and notes',
            'Status',
          ]"
          :key="name"
          scope="col"
        >
          {{ name }}
        </th>
      </tr>
      <tr v-for="row in list.rows" :key="row.visitId">
        <td>
          <button :title="row.photo" @click="$emit('open', row.visitId)">
            {{ row.patient }} {{ row.name }}
          </button>
        </td>
        <td :class="{ urgent: row.urgent }">{{ row.outcome }}</td>
        <td class="date">{{ row.due }}</td>
        <td>{{ row.right_eye }}</td>
        <td>{{ row.left_eye }}</td>
        <td>
          <p>{{ row.other_cause }}</p>
          <p class="small quiet">{{ row.findings }}</p>
          <p class="small quiet note">{{ row.note }}</p>
        </td>
        <td>{{ row.status }}</td>
      </tr>
    </table>
    <p v-else-if="list" class="quiet">No signed visit needs referral. Read and sign visits under Visits.</p>
  </main>
</template>

<style scoped>
td {
  vertical-align: middle;
  border-top: 1px solid var(--line);
}
.note {
  white-space: pre-line;
}
.date {
  white-space: nowrap;
}
</style>
