<script setup lang="ts">
import { computed, ref } from 'vue';
import { maskDecision } from '../../shared/decisions/masks.ts';
import { MODEL_SOURCE, UNITS, type Unit } from '../../shared/measurements/photo.ts';
import { fileName } from '../../shared/words.ts';
import { api, type Entry } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDrafts } from '../stores/drafts.ts';
import { useLayers } from '../stores/layers.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { changeDesign } from '../study/design.ts';
import PhotoMeasures from './PhotoMeasures.vue';
import ProjectMeasures from './ProjectMeasures.vue';

const props = defineProps<{ entry: Entry }>();
const session = useSession();
const layers = useLayers();
const navigation = useNavigation();
const unit = ref<Unit>('dd');
const scales = computed(() => session.project?.design.scales ?? {});
const { value: measured, failure } = useLoaded(
  () => [props.entry, useDrafts().versionOf(props.entry.id), scales.value],
  () => api.measurements.photo.query(props.entry.id),
);
const unsettled = computed(() =>
  layers.codes
    .filter((layer) => !['none', 'final'].includes(maskDecision(props.entry.layers, layer).state))
    .map(layers.lowerName),
);
const mayShow = ({ source }: { source: string }): boolean => source !== MODEL_SOURCE || !session.modelHidden;

function setScale(event: Event, camera: string): Promise<void> {
  return changeDesign(
    event,
    ({ value }) => ({ scales: { [camera]: value === '' ? null : Number(value) } }),
    (input) => (input.value = String(scales.value[camera] ?? '')),
  );
}
</script>

<template>
  <main class="page" tabindex="0">
    <div class="row wrap">
      <h2 class="title grow clip" :title="entry.name">{{ fileName(entry.name) }}</h2>
      <select v-model="unit" aria-label="Unit">
        <option v-for="(name, code) in UNITS" :key="code" :value="code">{{ name }}</option>
      </select>
      <button v-if="session.allows('administer')" @click="navigation.export('measurements')">
        Export the tables
      </button>
    </div>
    <p v-if="failure" class="caution" role="alert">{{ failure }}</p>
    <template v-else>
      <label v-if="measured && unit === 'um'" class="row wrap">
        Microns to a pixel, for the camera {{ measured.camera }}
        <input
          type="number"
          step="any"
          min="0"
          :value="scales[measured.camera]"
          :disabled="!session.allows('administer')"
          @change="setScale($event, measured.camera)"
        />
        <span class="quiet">Take it from the camera's maker.</span>
      </label>
      <p v-if="measured?.layers.length && !measured.disc" class="note caution">
        This photo has no optic disc, so it has no disc diameters, quadrants or zones. Draw and approve the
        disc, or choose Pixels.
      </p>
      <p v-if="unsettled.length" class="note caution">
        No mask is final yet, so people's work is not measured for: {{ unsettled.join(', ') }}.
      </p>
      <PhotoMeasures
        v-if="measured"
        :measured="{ ...measured, layers: measured.layers.filter(mayShow) }"
        :unit
      />
      <p v-else class="quiet">Measuring…</p>
      <ProjectMeasures :unit :may-show :fresh="measured" />
    </template>
  </main>
</template>

<style scoped>
input {
  width: 6rem;
}
</style>
