<script setup lang="ts">
import { computed, ref } from 'vue';
import { MOST_CASES } from '../../shared/screening/lists.ts';
import { STATUS_NAMES } from '../../shared/screening/wording.ts';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import { longDate } from '../project/wording.ts';
import { useNavigation } from '../stores/navigation.ts';
import type { Cases } from '../stores/quality.ts';
import { titleOf } from '../stores/visits.ts';

const props = defineProps<{ title: string; lists: Record<string, Cases> }>();
defineEmits<{ close: [] }>();
const navigation = useNavigation();
const names = Object.keys(props.lists);
const chosen = ref(names.find((name) => props.lists[name].count > 0) ?? names[0]);
const ids = computed(() => props.lists[chosen.value].visitIds);
const { value: visits, failure } = useLoaded(
  () => ids.value,
  () => api.screening.summaries.query(ids.value),
);
</script>

<template>
  <ModalDialog :title @close="$emit('close')">
    <div v-if="names.length > 1" class="row">
      <button
        v-for="(cases, name) in lists"
        :key="name"
        :aria-pressed="chosen === name"
        @click="chosen = name"
      >
        {{ name }} <span class="quiet">{{ cases.count }}</span>
      </button>
    </div>
    <div class="cases">
      <table class="ruled">
        <tr v-for="(visit, i) in visits" :key="visit.id">
          <td><PhotoThumbnail v-if="i < 20" :id="visit.photos[0].id" /></td>
          <td>
            <button class="link" @click="navigation.openVisit(visit.id)">{{ titleOf(visit) }}</button>
          </td>
          <td class="quiet">{{ longDate(visit.date) }}</td>
          <td>{{ visit.outcome?.outcome ?? STATUS_NAMES[visit.status] }}</td>
        </tr>
      </table>
      <p v-if="failure || !ids.length" class="quiet">{{ failure ?? 'There are none.' }}</p>
    </div>
    <div class="row">
      <p class="grow quiet small">
        {{
          ids.length === MOST_CASES
            ? `These are the latest ${MOST_CASES}. Narrow the dates to see others.`
            : ''
        }}
      </p>
      <button @click="$emit('close')">Close</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.cases {
  width: 48rem;
  max-height: 60vh;
  overflow-y: auto;
}
table {
  width: 100%;
}
.ruled td {
  vertical-align: middle;
}
</style>
