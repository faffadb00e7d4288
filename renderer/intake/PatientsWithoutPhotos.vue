<script setup lang="ts">
import { api } from '../engine/client.ts';
import { mayErase } from './erase.ts';
import type { PatientDetails } from './PatientDialog.vue';

defineProps<{
  title: string;
  patients: (PatientDetails & { date?: string | null; time?: string | null })[];
}>();
defineEmits<{ correct: [patient: PatientDetails] }>();

async function erase({ identifier, name }: PatientDetails): Promise<void> {
  if (await mayErase(`${identifier} ${name}`.trim()))
    await api.screening.eraseByIdentifier.mutate(identifier);
}
</script>

<template>
  <details v-if="patients.length" :open="patients.length <= 5">
    <summary class="caution">{{ title }}: {{ patients.length }}</summary>
    <table :aria-label="title">
      <tr v-for="patient in patients" :key="`${patient.identifier} ${patient.date}`">
        <th scope="row">{{ patient.identifier }}</th>
        <td>{{ patient.name }}</td>
        <td class="quiet">{{ patient.date }} {{ patient.time }}</td>
        <td><button class="small" @click="$emit('correct', patient)">Details…</button></td>
        <td><button class="small" @click="erase(patient)">Erase…</button></td>
      </tr>
    </table>
  </details>
</template>

<style scoped>
table {
  width: auto;
}
th,
td {
  vertical-align: middle;
}
</style>
