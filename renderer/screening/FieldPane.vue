<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue';
import type { Box, Point } from '../../shared/geometry.ts';
import { EYES } from '../../shared/screening/eye.ts';
import { frameMark, gridMark } from '../canvas/marks.ts';
import PhotoCanvas from '../canvas/PhotoCanvas.vue';
import { landmarks } from '../canvas/tools/landmarks.ts';
import { ruler } from '../canvas/tools/ruler.ts';
import { useDust } from '../canvas/useDust.ts';
import { usePhoto } from '../canvas/usePhoto.ts';
import type { Viewer } from '../canvas/viewer.ts';
import { api } from '../engine/client.ts';
import { proposalOf } from '../engine/pictures.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useDisplay } from '../stores/display.ts';
import type { FieldView, VisitView } from '../stores/visits.ts';
import { changeEye } from './changeEye.ts';
import type { Aids } from './fieldView.ts';

/** A photo that only flashed past has not been shown. */
const SHOWN_AFTER_MS = 300;

const props = defineProps<{
  field: FieldView;
  caption: string;
  active: boolean;
  aids: Aids;
  /** Absent where the photo may not be changed from here. */
  visit?: VisitView;
  spot?: Box;
}>();
const emit = defineEmits<{ shown: []; view: [viewer: Viewer] }>();
const display = useDisplay();
const canvas = useTemplateRef('canvas');
const { shown: photo, failure } = usePhoto(() => props.field, { upNext: () => undefined });
const predictionShown = computed(() => (props.aids.lesions ? props.field.prediction : null));
const { value: proposal } = useLoaded(
  () => predictionShown.value?.id ?? null,
  () => proposalOf({ ...props.field, prediction: predictionShown.value }),
);

const washes = computed(() => display.washesOf((layer) => proposal.value?.[layer]?.mask, { reading: true }));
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

async function move(kinds: FieldView['moved'], point: Point | null): Promise<void> {
  const photoId = props.field.id;
  if (!(await useDialogs().ensureName())) return;
  for (const kind of kinds) await api.screening.moveLandmark.mutate({ photoId, kind, point });
}

const moving = computed(() => props.aids.landmarks && props.visit !== undefined);
const mover = landmarks(
  () => props.field,
  (kind, point) => void move([kind], point),
);
const tool = computed(() =>
  moving.value ? mover : props.aids.ruler ? ruler(props.field.disc?.diameter) : undefined,
);
const movingHint = computed(() => {
  if (!props.field.fovea) return 'Click to place the fovea.';
  return props.field.disc ? 'Drag the cross or the circle.' : 'Drag the cross, or click to place the disc.';
});

watch(photo, (pixels, _, onCleanup) => {
  const timer = setTimeout(() => pixels && emit('shown'), SHOWN_AFTER_MS);
  onCleanup(() => clearTimeout(timer));
});
watch([() => props.spot, photo], ([spot]) => spot && canvas.value?.viewer?.closeUp(spot), { flush: 'post' });

// A tool keeps its own state, so nothing else tells the pane that its marks have moved.
watch(
  () => props.field,
  () => canvas.value?.viewer?.redrawMarks(),
  { flush: 'post' },
);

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
    <figcaption class="small row">
      <span :title="field.name">{{ caption }}</span>
      <template v-if="visit && !field.eye">
        <button v-for="eye in EYES" :key="eye" class="small" @click="changeEye(field, eye, visit)">
          It is the {{ eye }}
        </button>
      </template>
    </figcaption>
    <p v-if="moving" class="small row hint">
      {{ movingHint }}
      <button v-if="field.moved.length" class="link" @click="move(field.moved, null)">Put back</button>
    </p>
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
figcaption,
.hint {
  position: absolute;
  left: 1px;
  padding: 2px 6px;
  background: #000;
}
figcaption {
  top: 1px;
}
.active figcaption {
  color: var(--accent);
}
.hint {
  bottom: 1px;
}
.centred {
  position: relative;
}
</style>
