<script setup lang="ts">
import { useKeys } from '../parts/keys.ts';
import { useDisplay } from '../stores/display.ts';
import type { Viewer } from './viewer.ts';
import ViewMenu from './ViewMenu.vue';

const props = defineProps<{
  /** The pane that the keys act on. */
  canvas: { viewer: Viewer | undefined; zoomTo: (scale: number) => void } | null | undefined;
  scale: number;
}>();

const PAN = [
  [120, 0],
  [-120, 0],
  [0, 120],
  [0, -120],
] as const;
const display = useDisplay();
const percent = (): number => Math.round(props.scale * devicePixelRatio * 100);
const fit = (): void => props.canvas?.viewer?.fit();
// One photo pixel to one pixel of the screen, whatever the system's scaling.
const actualSize = (): void => props.canvas?.zoomTo(1 / devicePixelRatio);
const toggleRedFree = (): boolean => (display.redFree = !display.redFree);

useKeys('View', [
  { keys: ['F'], label: 'Fit', run: fit },
  { keys: ['Z'], label: '1:1, at the pointer', run: actualSize },
  {
    keys: ['-', '+', '='],
    label: 'Zoom',
    run: (i) => props.canvas?.zoomTo(props.scale * (i ? 1.4 : 1 / 1.4)),
    repeats: true,
  },
  {
    keys: ['Shift+ArrowLeft', 'Shift+ArrowRight', 'Shift+ArrowUp', 'Shift+ArrowDown'],
    label: 'Pan',
    run: (i) => props.canvas?.viewer?.panBy(PAN[i][0], PAN[i][1]),
    repeats: true,
  },
  {
    keys: ['Space'],
    label: 'Drag to pan while held',
    run: () => (display.panning = true),
    release: () => (display.panning = false),
  },
  { keys: ['R'], label: 'Red-free', run: toggleRedFree },
  {
    keys: ['H'],
    label: 'Hide all layers while held',
    run: () => (display.peeking = true),
    release: () => (display.peeking = false),
  },
]);
</script>

<template>
  <div class="row bar">
    <slot />
    <output class="quiet" aria-label="Zoom">{{ percent() }}%</output>
    <button @click="fit">Fit <kbd>F</kbd></button>
    <button @click="actualSize">1:1 <kbd>Z</kbd></button>
    <button :aria-pressed="display.redFree" @click="toggleRedFree">Red-free <kbd>R</kbd></button>
    <ViewMenu />
  </div>
</template>

<style scoped>
.bar {
  padding: 6px 10px;
}
</style>
