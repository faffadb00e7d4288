<script setup lang="ts">
import { computed, ref } from 'vue';
import { describeLeftOut, workName, type NamedLeftOut } from '../../shared/leftOut.ts';
import PhotoLink from '../models/PhotoLink.vue';
import { useLayers } from '../stores/layers.ts';

const AT_A_TIME = 100;

const props = defineProps<{ leftOut: NamedLeftOut[] }>();
const shown = ref(AT_A_TIME);
const photos = computed(() => new Set(props.leftOut.map(({ photoId }) => photoId)).size);
const layerSet = useLayers();
</script>

<template>
  <details v-if="photos > 0">
    <summary>Photos with work that was left out: {{ photos }}</summary>
    <table aria-label="Left out">
      <tr>
        <th v-for="name in ['Photo', 'Work', 'By', 'Why it was left out']" :key="name" scope="col">
          {{ name }}
        </th>
      </tr>
      <tr v-for="({ photoId, name, work, author, reason }, i) in leftOut.slice(0, shown)" :key="i">
        <td><PhotoLink :id="photoId" :name /></td>
        <td>{{ workName(work, layerSet.table) }}</td>
        <td>{{ author }}</td>
        <td class="why">{{ describeLeftOut(reason) }}</td>
      </tr>
    </table>
    <button v-if="shown < leftOut.length" class="small" @click="shown += AT_A_TIME">Show more</button>
  </details>
</template>

<style scoped>
.why::first-letter {
  text-transform: uppercase;
}
</style>
