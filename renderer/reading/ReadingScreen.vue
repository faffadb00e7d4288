<script setup lang="ts">
import { computed } from 'vue';
import { showsRetina } from '../../shared/findings.ts';
import { foveaMark } from '../canvas/marks.ts';
import PhotoPane from '../canvas/PhotoPane.vue';
import { useDust } from '../canvas/useDust.ts';
import { usePhoto } from '../canvas/usePhoto.ts';
import { api, type Entry } from '../engine/client.ts';
import { proposalOf } from '../engine/pictures.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDisplay } from '../stores/display.ts';
import { useSession } from '../stores/session.ts';
import LayerList from './LayerList.vue';
import ModelResult from './ModelResult.vue';
import OwnGrade from './OwnGrade.vue';

const props = defineProps<{ entry: Entry }>();
const display = useDisplay();
const session = useSession();
const { shown: photo, failure } = usePhoto(() => props.entry);
const prediction = computed(() => (session.modelHidden ? null : props.entry.prediction));
const { value: proposal, failure: noMasks } = useLoaded(
  () => prediction.value?.id ?? null,
  () => proposalOf({ ...props.entry, prediction: prediction.value }),
);

const retina = computed(() => {
  const findings = prediction.value?.findings;
  return findings && showsRetina(findings) ? findings : undefined;
});
const washes = computed(() => display.washesOf((layer) => proposal.value?.[layer]?.mask, { reading: true }));
const dust = useDust(() => prediction.value);
const marks = computed(() => [
  ...dust.value,
  ...(retina.value?.fovea && display.opacity > 0 ? [foveaMark(retina.value.fovea)] : []),
]);
</script>

<template>
  <PhotoPane :photo-id="entry.id" :name="entry.name" :photo :failure :washes :marks />
  <aside class="side" aria-label="Grading" tabindex="0">
    <section v-if="session.state?.blankStart">
      <p class="quiet">Blank start is on, so all that the model says is hidden.</p>
      <button @click="api.setBlankStart.mutate(false)">Turn it off</button>
    </section>
    <section v-else-if="session.project?.blind.model" class="quiet">
      You draw in a blind study, so the model's answer is hidden.
    </section>
    <section v-else-if="session.modelHidden" class="quiet">
      This project hides the model until a visit is signed. See its answer under Visits.
    </section>
    <template v-else>
      <ModelResult :entry />
      <section v-if="noMasks" class="caution" role="alert">The layers cannot be shown. {{ noMasks }}</section>
      <LayerList :counts="retina?.counts ?? {}" />
    </template>
    <OwnGrade :entry :shown="photo !== undefined" :model-visible="prediction !== null" />
  </aside>
</template>
