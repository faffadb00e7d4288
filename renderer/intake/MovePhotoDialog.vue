<script setup lang="ts">
import { reactive } from 'vue';
import ModalDialog from '../parts/ModalDialog.vue';
import { placePhotos } from './placePhotos.ts';

const props = defineProps<{ photo: { id: number; name: string }; date: string }>();
const emit = defineEmits<{ close: [] }>();
const card = reactive({ patient: '', date: props.date, photoIds: [props.photo.id] });

async function move(): Promise<void> {
  if (await placePhotos([card])) emit('close');
}
</script>

<template>
  <ModalDialog title="Move this photo to another patient" @close="emit('close')">
    <form class="stack" @submit.prevent="move">
      <p class="clip quiet">{{ photo.name }}</p>
      <label class="stack"
        >Patient identifier <input v-model="card.patient" type="text" list="booked" maxlength="80" required
      /></label>
      <label class="stack">Date of the visit <input v-model="card.date" type="date" /></label>
      <p class="quiet">If that patient has a visit on this date, the photo joins it.</p>
      <div class="row end">
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary">Move the photo</button>
      </div>
    </form>
  </ModalDialog>
</template>
