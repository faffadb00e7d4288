<script setup lang="ts">
import { reactive } from 'vue';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useDialogs } from '../stores/dialogs.ts';

export interface PatientDetails {
  identifier: string;
  name: string;
  birthDate: string | null;
}

const { patient } = defineProps<{ patient: PatientDetails }>();
const emit = defineEmits<{ close: [] }>();
const opened = { ...patient };
const details = reactive({ ...opened });

async function save(): Promise<void> {
  if (!(await useDialogs().ensureName())) return;
  // Only what was changed here, since another window may have corrected the rest.
  const changed = <Key extends keyof PatientDetails>(key: Key): PatientDetails[Key] | undefined =>
    details[key] === opened[key] ? undefined : details[key];
  const birthDate = changed('birthDate');
  await api.screening.correctPatient.mutate({
    patient: opened.identifier,
    identifier: changed('identifier'),
    name: changed('name'),
    birthDate: birthDate === '' ? null : birthDate,
  });
  emit('close');
}
</script>

<template>
  <ModalDialog title="Correct the patient's details" @close="emit('close')">
    <form class="stack" @submit.prevent="save">
      <label class="stack"
        >Identifier <input v-model="details.identifier" type="text" maxlength="80" required
      /></label>
      <label class="stack">Name <input v-model="details.name" type="text" maxlength="200" /></label>
      <label class="stack">Date of birth <input v-model="details.birthDate" type="date" /></label>
      <p class="quiet">This changes all their visits. Reports of signed visits will be marked as amended.</p>
      <div class="row end">
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary">Save the details</button>
      </div>
    </form>
  </ModalDialog>
</template>
