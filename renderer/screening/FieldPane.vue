<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue';
import type { Box } from '../../shared/geometry.ts';
import { frameMark, gridMark } from '../canvas/marks.ts';
import PhotoCanvas from '../canvas/PhotoCanvas.vue';
import { ruler } from '../canvas/tools/ruler.ts';
import { useDust } from '../canvas/useDust.ts';
import { usePhoto } from '../canvas/usePhoto.ts';
import type { Viewer } from '../canvas/viewer.ts';
import { proposalOf } from '../engine/pictures.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDisplay } from '../stores/display.ts';
import type { FieldView } from '../stores/visits.ts';

/** A photo that only flashed past has not been shown. */
const SHOWN_AFTER_MS = 300;

const props = defineProps<{
  field: FieldView;
  caption: string;
  active: boolean;
  aids: { grid: boolean; ruler: boolean; lesions: boolean };
  spot?: Box;
}>();
const emit = defineEmits<{ shown: []; view: [viewer: Viewer] }>();
const display = useDisplay();
const canvas = useTemplateRef('canvas');
const { shown: photo, failure } = usePhoto(
  () => props.field,
  () => undefined,
);
const predictionShown = computed(() => (props.aids.lesions ? props.field.prediction : null));
const { value: proposal } = useLoaded(
  () => predictionShown.value?.id ?? null,
  () => proposalOf({ ...props.field, prediction: predictionShown.value }),
);

const washes = computed(() => display.washesOf((layer) => proposal.value?.[layer]?.mask));
const dust = useDust(() => props.field.prediction);
const marks = computed(() =>
  display.peeking
    ? []
    : [
        ...dust.value,
        ...(props.aids.grid ? [gridMark(props.field)] : []),
        ...(props.spot ? [frameMark(props.spot)] : []),
      ],
);
const tool = computed(() => (props.aids.ruler ? ruler(props.field.disc?.diameter) : undefined));

watch(photo, (pixels, _, onCleanup) => {
  const timer = setTimeout(() => pixels && emit('shown'), SHOWN_AFTER_MS);
  onCleanup(() => clearTimeout(timer));
});
watch([() => props.spot, photo], ([spot]) => spot && canvas.value?.viewer?.closeUp(spot), { flush: 'post' });

defineExpose({ canvas });
</script>

<template>
  <figure :class="{ active }">
    <PhotoCanvas
      ref="canvas"
      :photo-id="field.id"
      :photo
      :washes
      :marks
      :look="display.look"
      :tool
      :panning="display.panning"
      @view="emit('view', $event)"
    />
    <figcaption class="small clip">{{ caption }}</figcaption>
    <p v-if="failure" class="centred caution" role="alert">
      This photo cannot be shown. {{ failure }} Import it again.
    </p>
  </figure>
</template>

<style scoped>
figure {
  position: relative;
  flex: 1;
  min-height: 0;
}
figure::after {
  content: '';
  position: absolute;
  inset: 0;
  border: 1px solid var(--line);
  pointer-events: none;
}
.active::after {
  border-color: var(--accent);
}
figcaption {
  position: absolute;
  left: 1px;
  top: 1px;
  max-width: 95%;
  padding: 1px 6px;
  background: #000;
  pointer-events: none;
}
.centred {
  position: relative;
}
</style>
