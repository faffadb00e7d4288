<script setup lang="ts">
import { computed, watch } from 'vue';
import { showsRetina } from '../../shared/findings.ts';
import { LAYERS } from '../../shared/layers.ts';
import type { Wash } from '../canvas/compose.ts';
import { foveaMark } from '../canvas/marks.ts';
import PhotoPane from '../canvas/PhotoPane.vue';
import type { Entry } from '../engine/client.ts';
import { loadPhoto, loadProposal, type Proposal } from '../engine/pictures.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { LAYER_COLOURS, useDisplay } from '../stores/display.ts';
import { useWorklist } from '../stores/worklist.ts';
import LayerList from './LayerList.vue';
import ModelResult from './ModelResult.vue';
import OwnGrade from './OwnGrade.vue';

const props = defineProps<{ entry: Entry }>();
const display = useDisplay();
const worklist = useWorklist();

async function proposalOf({ prediction, width, height }: Entry): Promise<Proposal> {
  return prediction ? loadProposal(prediction.id, { width, height }) : {};
}

const { value: photo, failure } = useLoaded(
  () => props.entry.id,
  () => loadPhoto(props.entry.id, 'colour'),
);
const { value: proposal, failure: noMasks } = useLoaded(
  () => props.entry.prediction?.id ?? null,
  () => proposalOf(props.entry),
);

watch([photo, proposal], async () => {
  const { next } = worklist;
  if (photo.value && proposal.value && next)
    await Promise.allSettled([loadPhoto(next.id, 'colour'), proposalOf(next)]);
});

const retina = computed(() => {
  const findings = props.entry.prediction?.findings;
  return findings && showsRetina(findings) ? findings : undefined;
});
// Reversed, so that the smallest lesions lie on top.
const washes = computed<Wash[]>(() =>
  LAYERS.toReversed().flatMap((layer) => {
    const mask = display.visible[layer] && proposal.value?.[layer]?.mask;
    return mask ? [{ mask, colour: LAYER_COLOURS[layer], outline: display.outlined[layer] }] : [];
  }),
);
const marks = computed(() =>
  retina.value?.fovea && display.opacity > 0 ? [foveaMark(retina.value.fovea)] : [],
);
</script>

<template>
  <PhotoPane :photo-id="entry.id" :name="entry.name" :photo :failure :washes :marks />
  <aside class="side">
    <ModelResult :entry />
    <section v-if="noMasks" class="caution" role="alert">The layers cannot be shown. {{ noMasks }}</section>
    <LayerList :counts="retina?.counts ?? {}" />
    <OwnGrade :entry :shown="photo !== undefined" />
  </aside>
</template>
