<script setup lang="ts">
import { onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import type { Look, Wash } from '../../shared/masks/compose.ts';
import type { PhotoPixels } from './photoPixels.ts';
import { PointerInput } from './pointerInput.ts';
import type { Tool } from './tools/tool.ts';
import { Viewer, type Marks } from './viewer.ts';
import { toPhoto } from './viewport.ts';

const props = defineProps<{
  /** A new id fits the photo to the pane. New pixels under the same id keep the view. */
  photoId: number;
  photo: PhotoPixels | undefined;
  washes: readonly Wash[];
  marks: readonly Marks[];
  look: Look;
  tool?: Tool;
  panning: boolean;
}>();
const emit = defineEmits<{ view: [viewer: Viewer] }>();

const container = useTemplateRef('container');
const viewer = shallowRef<Viewer>();
const input = shallowRef<PointerInput>();
let fittedId: number | undefined;

const toolMarks: Marks = (pen, pixel) => {
  const at = input.value?.position;
  props.tool?.draw?.(
    pen,
    pixel,
    at && viewer.value && !props.panning ? toPhoto(viewer.value.view, at) : undefined,
  );
};
const drawMarks = (): void => viewer.value?.setMarks([...props.marks, toolMarks]);

onMounted(() => {
  if (!container.value) return;
  const made = (viewer.value = new Viewer(container.value));
  made.onViewChange = () => emit('view', made);
  input.value = new PointerInput(container.value, made, () => {
    if (props.tool) drawMarks();
  });
});
onBeforeUnmount(() => viewer.value?.destroy());

watch([viewer, () => props.photo], () => {
  viewer.value?.setPhoto(props.photo);
  if (!props.photo || fittedId === props.photoId) return;
  fittedId = props.photoId;
  viewer.value?.fit();
});
watch([viewer, () => props.photo, () => props.washes, () => props.look], () =>
  viewer.value?.setWashes(props.washes, props.look),
);
watchEffect(() => {
  if (input.value) Object.assign(input.value, { tool: props.tool, panning: props.panning });
  drawMarks();
});

defineExpose({
  viewer,
  /** Zooms round the pointer if it is over the photo. */
  zoomTo: (scale: number) => viewer.value?.zoomTo(scale, input.value?.position),
});
</script>

<template>
  <div
    ref="container"
    class="canvas"
    :class="{ drawing: tool && !panning }"
    role="img"
    aria-label="Photograph"
    :aria-busy="!photo"
    @contextmenu.prevent
  />
</template>

<style scoped>
.canvas {
  position: absolute;
  inset: 0;
  overflow: hidden;
  background: #000;
  cursor: grab;
  touch-action: none;
  user-select: none;
}
.drawing {
  cursor: crosshair;
}
</style>
