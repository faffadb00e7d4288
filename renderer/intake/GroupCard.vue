<script setup lang="ts">
import { Scissors } from '@lucide/vue';
import { computed } from 'vue';
import { EYES, type Eye } from '../../shared/screening/eye.ts';
import { EYE_NAMES, STATUS_NAMES } from '../../shared/screening/wording.ts';
import { fileName } from '../../shared/words.ts';
import type { Answers } from '../engine/client.ts';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import { changeEye } from '../screening/changeEye.ts';
import type { VisitSummary } from '../stores/visits.ts';

type Photo = VisitSummary['photos'][number];

const props = defineProps<{
  photos: Photo[];
  booked: Answers['screening']['intake']['booked'];
  /** Absent for a proposal. */
  visit?: VisitSummary;
  note?: string;
}>();
defineEmits<{ split: [at: number]; move: [photo: Photo] }>();
const patient = defineModel<string>('patient', { required: true });
const date = defineModel<string>('date', { required: true });

/** Who the identifier in the box stands for, so that it can be checked against the clinic's list. */
const who = computed(() => {
  const identifier = patient.value.trim();
  if (props.visit?.identifier === identifier) return props.visit.name;
  const bookings = props.booked.filter((each) => each.identifier === identifier);
  const booking = bookings.find((each) => each.date === date.value) ?? bookings.at(0);
  if (!booking) return '';
  const when = [booking.date !== date.value && booking.date, booking.time].filter(Boolean).join(' ');
  return [booking.name, when && `booked for ${when}`].filter(Boolean).join(', ');
});

async function setEye(photo: Photo, { target }: Event): Promise<void> {
  if (!(target instanceof HTMLSelectElement)) return;
  const eye = target.value as Eye;
  // The menu shows what is stored, whether or not the change goes through.
  target.value = photo.eye ?? '';
  await changeEye(photo, eye, props.visit);
}
</script>

<template>
  <li class="card">
    <div class="stack who">
      <input
        v-model="patient"
        type="text"
        list="booked"
        placeholder="Patient identifier"
        aria-label="Patient identifier"
        maxlength="80"
      />
      <input v-model="date" type="date" aria-label="Date of the visit" />
      <p v-if="who">{{ who }}</p>
      <p class="quiet small">{{ visit ? STATUS_NAMES[visit.status] : note }}</p>
    </div>
    <div class="grow">
      <div class="row wrap photos">
        <template v-for="(photo, i) in photos" :key="photo.id">
          <button
            v-if="i > 0"
            class="plain cut"
            title="Start another visit here"
            aria-label="Start another visit here"
            @click="$emit('split', i)"
          >
            <Scissors />
          </button>
          <div class="stack small photo" :title="photo.name">
            <PhotoThumbnail :id="photo.id" large />
            <span class="clip">{{ fileName(photo.name) }}</span>
            <span v-if="photo.takenAt" class="quiet">Taken {{ photo.takenAt.slice(11, 16) }}</span>
            <select :value="photo.eye ?? ''" aria-label="Eye" @change="setEye(photo, $event)">
              <option value="" disabled>Which eye?</option>
              <option v-for="eye in EYES" :key="eye" :value="eye">
                {{ EYE_NAMES[eye] }}
              </option>
            </select>
            <span
              v-if="photo.eye && !photo.statedEye"
              class="caution"
              title="Redfree guessed the eye from where the optic disc lies."
              >Eye is a guess</span
            >
            <button
              v-if="visit"
              class="small"
              :aria-label="`Move ${photo.name}`"
              @click="$emit('move', photo)"
            >
              Move…
            </button>
          </div>
        </template>
      </div>
      <p v-for="warning in visit?.warnings" :key="warning" class="caution small">{{ warning }}</p>
    </div>
    <div class="stack"><slot /></div>
  </li>
</template>

<style scoped>
.card {
  flex-direction: row;
  align-items: flex-start;
  gap: 16px;
  padding: 12px;
}
.who {
  width: 14rem;
}
.photos {
  align-items: flex-start;
  gap: 8px 2px;
}
.photo {
  width: 8.5rem;
  gap: 3px;
}
.photo select {
  min-height: 24px;
  padding-block: 2px;
}
.cut {
  margin-top: 2rem;
  padding: 4px;
  color: var(--quiet);
}
</style>
