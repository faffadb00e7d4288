<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { inUnit, MODEL_SOURCE, type Unit } from '../../shared/measurements/photo.ts';
import { counted, fileName } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useLayers } from '../stores/layers.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import { range, shownIn, symbolOf } from './wording.ts';

const SHOWN = 100;

const props = defineProps<{
  unit: Unit;
  mayShow: (layer: { source: string }) => boolean;
  /** Changes when a photo has been measured. */ fresh: unknown;
}>();
const session = useSession();
const layers = useLayers();
const worklist = useWorklist();
const layer = ref('HE');
const measuring = computed(() => session.jobs.some(({ kind }) => kind === 'measure'));
const { value: project, reload } = useLoaded(
  () => measuring.value,
  () => api.measurements.project.query(),
  { keep: true },
);
watch(
  () => props.fresh,
  (fresh) => fresh && reload(),
);
const rows = computed(() =>
  (project.value?.photos ?? [])
    .flatMap((photo) => {
      const own = photo.layers.find((each) => each.layer === layer.value && props.mayShow(each));
      const people = photo.byAnnotator.filter((each) => each.layer === layer.value && each.approved);
      return own ? [{ photo, own, people, size: inUnit(own.area, props.unit, photo, 2) ?? -1 }] : [];
    })
    .sort((a, b) => b.size - a.size),
);
</script>

<template>
  <section v-if="project" class="card" aria-label="All photos">
    <div class="row wrap">
      <h3 class="grow">All photos, largest area first</h3>
      <select v-model="layer" aria-label="Layer">
        <option v-for="each in layers.codes" :key="each" :value="each">{{ layers.name(each) }}</option>
      </select>
      <button v-if="project.waiting" :disabled="measuring" @click="api.measurements.measureAll.mutate()">
        Measure {{ counted(project.waiting, 'more photo') }}
      </button>
    </div>
    <table v-if="rows.length" class="ruled">
      <tr>
        <th>Photo</th>
        <th>Mask by</th>
        <th>Lesions</th>
        <th>Area, {{ symbolOf(unit, 2) }}</th>
      </tr>
      <tr v-for="{ photo, own, people } in rows.slice(0, SHOWN)" :key="photo.id">
        <td>
          <button class="link" @click="worklist.selectedId = photo.id">{{ fileName(photo.name) }}</button>
        </td>
        <td>{{ own.source === MODEL_SOURCE ? 'The model' : own.source }}</td>
        <td>
          {{ own.count }} <span class="quiet small">{{ range(people.map(({ count }) => count)) }}</span>
        </td>
        <td>
          {{ shownIn(own.area, unit, photo, 2) }}
          <span class="quiet small">{{ range(people.map(({ area }) => inUnit(area, unit, photo, 2))) }}</span>
        </td>
      </tr>
    </table>
    <p v-if="rows.length > SHOWN || project.unlisted" class="quiet small">
      Not every photo is listed. The export has them all.
    </p>
  </section>
</template>
