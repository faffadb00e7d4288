<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue';
import { PopoverContent, PopoverRoot, PopoverTrigger } from 'reka-ui';
import { computed } from 'vue';
import { clamp } from '../../shared/geometry.ts';
import { codesOf } from '../../shared/words.ts';
import { useKeys } from '../parts/keys.ts';
import { useDisplay, VIEW_NAMES } from '../stores/display.ts';

const VIEWS = codesOf(VIEW_NAMES);
const RANGE = { min: 0.5, max: 3, step: 0.1 };
const display = useDisplay();
const altered = computed(
  () => display.view !== 'colour' || display.brightness !== 1 || display.contrast !== 1,
);

function nudge(what: 'brightness' | 'contrast', up: number): void {
  display[what] = clamp(Math.round(display[what] * 10 + (up ? 1 : -1)) / 10, RANGE.min, RANGE.max);
}

function reset(): void {
  display.$patch({ view: 'colour', brightness: 1, contrast: 1, redFree: false });
}

useKeys('View', [
  {
    keys: ['G'],
    label: 'Next enhanced view',
    detail: 'CLAHE or Graham',
    run: () => (display.view = VIEWS[(VIEWS.indexOf(display.view) + 1) % VIEWS.length]),
  },
  {
    keys: ['Shift+J', 'J'],
    label: 'Darker or brighter',
    each: ['Darker', 'Brighter'],
    run: (i) => nudge('brightness', i),
    repeats: true,
  },
  {
    keys: ['Shift+D', 'D'],
    label: 'Less or more contrast',
    each: ['Less contrast', 'More contrast'],
    run: (i) => nudge('contrast', i),
    repeats: true,
  },
  { keys: ['Shift+G'], label: 'Show the photo as it was taken', run: reset },
]);
</script>

<template>
  <PopoverRoot>
    <PopoverTrigger class="plain small" :class="{ caution: altered }"
      ><SlidersHorizontal /> {{ altered ? 'Altered' : 'View' }}</PopoverTrigger
    >
    <PopoverContent class="floating stack" align="end" :side-offset="6" @close-auto-focus.prevent>
      <button
        v-for="view in VIEWS"
        :key="view"
        :aria-pressed="display.view === view"
        @click="display.view = view"
      >
        {{ VIEW_NAMES[view] }}
      </button>
      <label class="row slider"
        ><span>Brightness</span><input v-model.number="display.brightness" type="range" v-bind="RANGE"
      /></label>
      <label class="row slider"
        ><span>Contrast</span><input v-model.number="display.contrast" type="range" v-bind="RANGE"
      /></label>
      <button @click="reset">As it was taken <kbd>Shift+G</kbd></button>
    </PopoverContent>
  </PopoverRoot>
</template>
