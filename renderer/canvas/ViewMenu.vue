<script setup lang="ts">
import { computed } from 'vue';
import { clamp } from '../../shared/geometry.ts';
import { useKeys } from '../parts/keys.ts';
import { useDisplay, VIEW_NAMES, type ViewName } from '../stores/display.ts';

/** Red-free is a switch of its own, since the page can make it at once. */
const VIEWS = (Object.keys(VIEW_NAMES) as ViewName[]).filter((view) => view !== 'red-free');
const EVERYDAY: ViewName[] = VIEWS.slice(0, 3);
const RANGE = { min: 0.5, max: 3, step: 0.1 };
const display = useDisplay();
const adjusted = computed(() => display.brightness !== 1 || display.contrast !== 1);

function nudge(what: 'brightness' | 'contrast', up: number): void {
  display[what] = clamp(Math.round(display[what] * 10 + (up ? 1 : -1)) / 10, RANGE.min, RANGE.max);
}

function reset(): void {
  display.$patch({ view: 'colour', brightness: 1, contrast: 1, redFree: false });
}

useKeys('View', [
  {
    keys: ['G'],
    label: 'Colour, CLAHE, Graham',
    run: () => (display.view = EVERYDAY[(EVERYDAY.indexOf(display.view) + 1) % EVERYDAY.length]),
  },
  { keys: ['Shift+J', 'J'], label: 'Darker, brighter', run: (i) => nudge('brightness', i), repeats: true },
  { keys: ['Shift+D', 'D'], label: 'Less, more contrast', run: (i) => nudge('contrast', i), repeats: true },
  { keys: ['Shift+G'], label: 'The photo as it was taken', run: reset },
]);
</script>

<template>
  <button popovertarget="views" :aria-pressed="display.view !== 'colour' || adjusted">
    {{ VIEW_NAMES[display.view] }}{{ adjusted ? ', adjusted' : '' }} ▾
  </button>
  <div id="views" class="menu" popover>
    <div class="stack">
      <div class="row">
        <button
          v-for="view in VIEWS"
          :key="view"
          :aria-pressed="display.view === view"
          @click="display.view = view"
        >
          {{ VIEW_NAMES[view] }}
        </button>
        <kbd>G</kbd>
      </div>
      <label class="row"
        ><span class="grow">Brightness</span
        ><input v-model.number="display.brightness" type="range" v-bind="RANGE"
      /></label>
      <label class="row"
        ><span class="grow">Contrast</span
        ><input v-model.number="display.contrast" type="range" v-bind="RANGE"
      /></label>
      <button @click="reset">As it was taken</button>
    </div>
  </div>
</template>

<style scoped>
[popover] {
  inset: 92px 310px auto auto;
}
</style>
