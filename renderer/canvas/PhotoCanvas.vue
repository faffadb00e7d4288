<script setup lang="ts">
import { onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch } from 'vue';
import type { Point } from '../../shared/geometry.ts';
import type { Look, Wash } from './compose.ts';
import type { PhotoPixels } from './photoPixels.ts';
import { Viewer, type Marks } from './viewer.ts';

const props = defineProps<{
  /** A new id fits the photo to the pane. New pixels under the same id keep the view. */
  photoId: number;
  photo: PhotoPixels | undefined;
  washes: readonly Wash[];
  marks: readonly Marks[];
  look: Look;
}>();
const emit = defineEmits<{ view: [viewer: Viewer] }>();

const container = useTemplateRef('container');
const viewer = shallowRef<Viewer>();
let fittedId: number | undefined;
let dragging: Point | undefined;
let pointer: Point | undefined;

onMounted(() => {
  if (!container.value) return;
  const made = (viewer.value = new Viewer(container.value));
  made.onViewChange = () => {
    emit('view', made);
  };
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
watch([viewer, () => props.marks], () => viewer.value?.setMarks(props.marks));

function inPane({ clientX, clientY }: MouseEvent): Point {
  const box = container.value?.getBoundingClientRect();
  return { x: clientX - (box?.x ?? 0), y: clientY - (box?.y ?? 0) };
}

function onDown(event: PointerEvent): void {
  container.value?.setPointerCapture(event.pointerId);
  dragging = inPane(event);
}

function onMove(event: PointerEvent): void {
  pointer = inPane(event);
  if (!dragging) return;
  viewer.value?.panBy(pointer.x - dragging.x, pointer.y - dragging.y);
  dragging = pointer;
}

function onUp(): void {
  dragging = undefined;
}

function onLeave(): void {
  pointer = undefined;
}

function onWheel(event: WheelEvent): void {
  // A pinch on a touchpad arrives as a wheel with Ctrl held, in much smaller steps.
  const factor = Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002));
  viewer.value?.zoomTo(viewer.value.view.scale * factor, inPane(event));
}

defineExpose({
  viewer,
  /** Zooms round the pointer if it is over the photo. */
  zoomTo: (scale: number) => viewer.value?.zoomTo(scale, pointer),
});
</script>

<template>
  <div
    ref="container"
    class="canvas"
    role="img"
    aria-label="Photograph"
    :aria-busy="!photo"
    @pointerdown="onDown"
    @pointermove="onMove"
    @pointerup="onUp"
    @pointercancel="onUp"
    @pointerleave="onLeave"
    @wheel.prevent="onWheel"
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
}
</style>
