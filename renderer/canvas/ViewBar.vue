<script setup lang="ts">
import { Contrast, Scan } from '@lucide/vue';
import IconButton from '../parts/IconButton.vue';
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
  { keys: ['F'], label: 'Fit the photo in view', run: fit },
  { keys: ['Z'], label: 'Zoom to full size, at the pointer', run: actualSize },
  {
    keys: ['-', '+', '='],
    label: 'Zoom out or in',
    each: ['Zoom out', 'Zoom in'],
    run: (i) => props.canvas?.zoomTo(props.scale * (i ? 1.4 : 1 / 1.4)),
    repeats: true,
  },
  {
    keys: ['Shift+ArrowLeft', 'Shift+ArrowRight', 'Shift+ArrowUp', 'Shift+ArrowDown'],
    label: 'Pan',
    each: ['Pan left', 'Pan right', 'Pan up', 'Pan down'],
    run: (i) => props.canvas?.viewer?.panBy(PAN[i][0], PAN[i][1]),
    repeats: true,
  },
  {
    keys: ['Space'],
    label: 'Drag to pan while held',
    run: () => (display.panning = true),
    release: () => (display.panning = false),
  },
  { keys: ['R'], label: 'Red-free view', run: toggleRedFree },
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
    <output class="quiet small" aria-label="Zoom">{{ percent() }}%</output>
    <IconButton class="small" :icon="Scan" label="Fit" tip="Fit the photo in view" shortcut="F" @click="fit"
      >Fit</IconButton
    >
    <button class="plain small" title="Full size (Z)" @click="actualSize">1:1</button>
    <IconButton
      class="small"
      :icon="Contrast"
      label="Red-free"
      tip="Red-free view"
      shortcut="R"
      :aria-pressed="display.redFree"
      @click="toggleRedFree"
      >Red-free</IconButton
    >
    <ViewMenu />
  </div>
</template>

<style scoped>
.bar {
  gap: 2px;
  min-height: calc(var(--control) + 14px);
  padding: 0 6px 0 12px;
}
output {
  padding-inline: 6px;
  font-variant-numeric: tabular-nums;
}
</style>
