<script setup lang="ts">
import { EYES, type Eye } from '../../shared/screening/eye.ts';
import { api } from '../engine/client.ts';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import { useDialogs } from '../stores/dialogs.ts';
import type { VisitSummary } from '../stores/visits.ts';

export interface Card {
  patient: string;
  date: string;
  photoIds: number[];
  note: string;
}

defineProps<{ photos: Map<number, VisitSummary['photos'][number]>; warnings?: string[] }>();
defineEmits<{ split: [at: number] }>();
const card = defineModel<Card>({ required: true });

async function setEye(photoId: number, { target }: Event): Promise<void> {
  if (target instanceof HTMLSelectElement && (await useDialogs().ensureName()))
    await api.screening.setEye.mutate({ photoId, eye: target.value as Eye });
}
</script>

<template>
  <li class="row card">
    <div class="stack who">
      <input
        v-model="card.patient"
        type="text"
        list="booked"
        placeholder="Patient identifier"
        aria-label="Patient identifier"
        maxlength="80"
      />
      <input v-model="card.date" type="date" aria-label="Date of the visit" />
      <p class="quiet small">{{ card.note }}</p>
    </div>
    <div class="grow">
      <div class="row wrap">
        <template v-for="(id, i) in card.photoIds" :key="id">
          <button
            v-if="i > 0"
            class="plain cut"
            title="Start another visit here"
            aria-label="Start another visit here"
            @click="$emit('split', i)"
          >
            ✂
          </button>
          <div class="stack small photo" :title="photos.get(id)?.name">
            <PhotoThumbnail :id />
            <span class="clip">{{ photos.get(id)?.name.split('/').at(-1) }}</span>
            <select :value="photos.get(id)?.eye ?? ''" aria-label="Eye" @change="setEye(id, $event)">
              <option value="" disabled>Eye?</option>
              <option v-for="eye in EYES" :key="eye" :value="eye">
                {{ eye }}{{ photos.get(id)?.statedEye ? '' : '?' }}
              </option>
            </select>
          </div>
        </template>
      </div>
      <p v-for="warning in warnings" :key="warning" class="caution small">{{ warning }}</p>
    </div>
    <div class="stack"><slot /></div>
  </li>
</template>

<style scoped>
.card {
  align-items: flex-start;
  gap: 16px;
  padding: 10px;
  background: var(--panel);
  border-radius: 6px;
}
.who {
  width: 190px;
}
.photo {
  width: 90px;
  gap: 2px;
}
.photo select {
  padding: 3px;
}
.cut {
  padding: 4px 6px;
}
</style>
