<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue';
import { useKeys } from '../parts/keys.ts';
import { useDisplay } from '../stores/display.ts';
import type { Wash } from '../../shared/masks/compose.ts';
import PhotoCanvas from './PhotoCanvas.vue';
import type { PhotoPixels } from './photoPixels.ts';
import type { Marks, Viewer } from './viewer.ts';
import type { Tool } from './tools/tool.ts';
import ViewMenu from './ViewMenu.vue';

defineProps<{
  photoId: number;
  name: string;
  photo: PhotoPixels | undefined;
  failure: string | undefined;
  washes: readonly Wash[];
  marks: readonly Marks[];
  tool?: Tool;
}>();
const emit = defineEmits<{ view: [viewer: Viewer]; pointer: [] }>();

const PAN = [
  [120, 0],
  [-120, 0],
  [0, 120],
  [0, -120],
] as const;
const display = useDisplay();
const canvas = useTemplateRef('canvas');
const viewer = computed(() => canvas.value?.viewer);
const scale = ref(1);
const percent = computed(() => Math.round(scale.value * devicePixelRatio * 100));

const panning = ref(false);

function onView(moved: Viewer): void {
  scale.value = moved.view.scale;
  emit('view', moved);
}

const fit = (): void => viewer.value?.fit();
// One photo pixel to one pixel of the screen, whatever the system's scaling.
const actualSize = (): void => canvas.value?.zoomTo(1 / devicePixelRatio);
const toggleRedFree = (): boolean => (display.redFree = !display.redFree);

useKeys('View', [
  { keys: ['F'], label: 'Fit', run: fit },
  { keys: ['Z'], label: '1:1, at the pointer', run: actualSize },
  {
    keys: ['-', '+', '='],
    label: 'Zoom',
    run: (i) => canvas.value?.zoomTo(scale.value * (i ? 1.4 : 1 / 1.4)),
    repeats: true,
  },
  {
    keys: ['Shift+ArrowLeft', 'Shift+ArrowRight', 'Shift+ArrowUp', 'Shift+ArrowDown'],
    label: 'Pan',
    run: (i) => viewer.value?.panBy(PAN[i][0], PAN[i][1]),
    repeats: true,
  },
  {
    keys: ['Space'],
    label: 'Drag to pan while held',
    run: () => (panning.value = true),
    release: () => (panning.value = false),
  },
  { keys: ['R'], label: 'Red-free', run: toggleRedFree },
  {
    keys: ['H'],
    label: 'Hide all layers while held',
    run: () => (display.peeking = true),
    release: () => (display.peeking = false),
  },
]);

defineExpose({ viewer });
</script>

<template>
  <main class="pane">
    <div class="row bar">
      <strong class="grow clip" :title="name">{{ name }}</strong>
      <output class="quiet" aria-label="Zoom">{{ percent }}%</output>
      <button @click="fit">Fit <kbd>F</kbd></button>
      <button @click="actualSize">1:1 <kbd>Z</kbd></button>
      <button :aria-pressed="display.redFree" @click="toggleRedFree">Red-free <kbd>R</kbd></button>
      <ViewMenu />
    </div>
    <slot name="above" />
    <div class="photo">
      <PhotoCanvas
        ref="canvas"
        :photo-id
        :photo
        :washes
        :marks="display.peeking ? [] : marks"
        :look="display.look"
        :tool
        :panning
        @view="onView"
        @pointer="emit('pointer')"
      />
      <p v-if="failure" class="centred caution" role="alert">
        This photo cannot be shown. {{ failure }} Import it again to mend the project's copy.
      </p>
    </div>
    <slot name="below" />
  </main>
</template>

<style scoped>
.pane {
  display: flex;
  flex-direction: column;
}
.bar {
  padding: 6px 10px;
}
.photo {
  flex: 1;
  position: relative;
}
.centred {
  position: relative;
}
</style>
