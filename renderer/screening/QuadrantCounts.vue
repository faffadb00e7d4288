<script setup lang="ts">
import { PopoverContent, PopoverRoot, PopoverTrigger } from 'reka-ui';
import { computed } from 'vue';
import type { Lesion } from '../../shared/findings.ts';
import type { Point } from '../../shared/geometry.ts';
import { BUILT_IN, LESIONS } from '../../shared/layers.ts';
import type { Eye } from '../../shared/screening/eye.ts';
import { quadrantOf, QUADRANTS } from '../../shared/screening/fields.ts';

const props = defineProps<{ lesions: Lesion[]; disc: Point; eye: Eye }>();
defineEmits<{ visit: [lesions: Lesion[]] }>();
const rows = computed(() =>
  QUADRANTS.map((name) => {
    const here = props.lesions.filter(({ centre }) => quadrantOf(centre, props.disc, props.eye) === name);
    return { name, cells: LESIONS.map((kind) => here.filter((lesion) => lesion.kind === kind)) };
  }),
);
</script>

<template>
  <PopoverRoot>
    <PopoverTrigger class="small">By quadrant</PopoverTrigger>
    <PopoverContent class="floating" side="top" align="end" :side-offset="6" @close-auto-focus.prevent>
      <table class="small">
        <tr>
          <th scope="col">Quadrant</th>
          <th v-for="kind in LESIONS" :key="kind" scope="col" :title="BUILT_IN[kind].name">{{ kind }}</th>
        </tr>
        <tr v-for="{ name, cells } in rows" :key="name">
          <th scope="row">{{ name }}</th>
          <td v-for="(cell, i) in cells" :key="i">
            <button
              class="plain small good"
              :disabled="!cell.length"
              :aria-label="`${name}, ${BUILT_IN[LESIONS[i]].name}: ${cell.length}`"
              @click="$emit('visit', cell)"
            >
              {{ cell.length }}
            </button>
          </td>
        </tr>
      </table>
    </PopoverContent>
  </PopoverRoot>
</template>

<style scoped>
th,
td {
  padding: 0 2px;
  text-align: center;
  vertical-align: middle;
}
th:first-child {
  text-align: left;
}
</style>
