<script setup lang="ts">
import { CircleDashed, Crosshair, History, Maximize2, Ruler, Target } from '@lucide/vue';
import { codesOf } from '../../shared/words.ts';
import IconButton from '../parts/IconButton.vue';
import { useKeys } from '../parts/keys.ts';
import type { Aids } from './fieldView.ts';

const AIDS = {
  lesions: { icon: CircleDashed, key: 'K', label: 'Lesions', tip: "Outline the model's lesions" },
  grid: {
    icon: Target,
    key: 'O',
    label: 'Rings',
    tip: 'Show rings at 1 and 2 disc diameters (DD), and the quadrants',
  },
  ruler: { icon: Ruler, key: 'L', label: 'Ruler', tip: 'Measure in disc diameters (DD)' },
  landmarks: { icon: Crosshair, key: 'T', label: 'Fovea and disc', tip: 'Move the fovea or the disc' },
  enlarged: { icon: Maximize2, key: 'E', label: 'Enlarge', tip: 'Show the chosen field alone' },
  previous: { icon: History, key: 'P', label: 'Previous', tip: 'Show the previous visit beside this one' },
};

const props = defineProps<{
  /** Those that have nothing to show in this visit. */ without: (keyof Aids)[];
}>();
const aids = defineModel<Aids>({ required: true });

function toggle(aid: keyof Aids): void {
  // Both of these take the pointer.
  if (aid === 'ruler') aids.value.landmarks = false;
  if (aid === 'landmarks') aids.value.ruler = false;
  aids.value[aid] = !aids.value[aid];
}

useKeys(
  'Reading',
  codesOf(AIDS).map((aid) => ({
    keys: [AIDS[aid].key],
    label: AIDS[aid].tip,
    run: () => toggle(aid),
    when: () => aids.value[aid] || !props.without.includes(aid),
  })),
);
useKeys('Reading', [
  // Enter is a natural way to finish a move, and must not sign the visit.
  {
    keys: ['Enter', 'Escape'],
    label: '',
    run: () => toggle('landmarks'),
    when: () => aids.value.landmarks,
    urgent: () => true,
  },
]);
</script>

<template>
  <div class="row aids" role="toolbar" aria-label="Reading aids">
    <IconButton
      v-for="({ icon, key, label, tip }, aid) in AIDS"
      :key="aid"
      class="small"
      :icon
      :label
      :tip
      :shortcut="key"
      :aria-pressed="aids[aid]"
      :disabled="!aids[aid] && without.includes(aid)"
      @click="toggle(aid)"
    >
      {{ label }}
    </IconButton>
  </div>
</template>

<style scoped>
.aids {
  gap: 2px;
  padding: 0 6px 6px;
}
</style>
