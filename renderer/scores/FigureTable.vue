<script setup lang="ts">
import { FEW_PHOTOS, withInterval, type Estimate } from '../../shared/evaluation.ts';

defineProps<{
  figures: (Estimate & { name: string; photos: number; /** What it was tested on. */ data?: string })[];
}>();
</script>

<template>
  <table class="ruled">
    <tr>
      <th scope="col">Measure</th>
      <th v-if="figures[0]?.data" scope="col">Tested on</th>
      <th scope="col">Result (95% interval)</th>
      <th scope="col">Photos</th>
    </tr>
    <tr v-for="each in figures" :key="each.name + each.data">
      <td>{{ each.name }}</td>
      <td v-if="each.data">{{ each.data }}</td>
      <td class="unbroken">{{ withInterval(each) }}</td>
      <td class="unbroken">
        {{ each.photos }} <span v-if="each.photos < FEW_PHOTOS" class="badge caution">Few</span>
      </td>
    </tr>
  </table>
</template>

<style scoped>
.unbroken {
  white-space: nowrap;
}
</style>
