<script setup lang="ts">
import { api } from '../engine/client.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';
import { mayErase } from './erase.ts';
import type { PatientDetails } from './PatientDialog.vue';

interface Listed extends PatientDetails {
  date?: string | null;
  time?: string | null;
}

defineProps<{
  title: string;
  patients: Listed[];
}>();
defineEmits<{ correct: [patient: PatientDetails] }>();
const session = useSession();

async function removeBooking(patient: string, date: string | null): Promise<void> {
  const dialogs = useDialogs();
  const question = `Remove the booking of ${patient}${date ? ` on ${date}` : ''}?`;
  if (
    (await dialogs.ensureName()) &&
    (await dialogs.confirm(question, ['Their other bookings and visits stay.'], 'Remove'))
  )
    await api.screening.removeBooking.mutate({ patient, date });
}

async function erase({ identifier, name }: PatientDetails): Promise<void> {
  if (await mayErase(`${identifier} ${name}`.trim()))
    await api.screening.eraseByIdentifier.mutate(identifier);
}
</script>

<template>
  <details v-if="patients.length" class="card" :open="patients.length <= 5">
    <summary class="caution">{{ title }}: {{ patients.length }}</summary>
    <table :aria-label="title">
      <tr v-for="patient in patients" :key="`${patient.identifier} ${patient.date}`">
        <th scope="row">{{ patient.identifier }}</th>
        <td>{{ patient.name }}</td>
        <td class="quiet">{{ patient.date }} {{ patient.time }}</td>
        <td><button class="small" @click="$emit('correct', patient)">Details…</button></td>
        <td v-if="patient.date !== undefined">
          <button class="small" @click="removeBooking(patient.identifier, patient.date)">
            Remove booking…
          </button>
        </td>
        <td>
          <button v-if="session.allows('administer')" class="small" @click="erase(patient)">Erase…</button>
        </td>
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
