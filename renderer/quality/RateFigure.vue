<script setup lang="ts">
import { inPercent, useQuality, type Rate } from '../stores/quality.ts';

defineProps<{
  rate: Rate;
  title: string;
  /** What the cases that count are called, and the others. */ hits: string;
  misses: string;
  /** The others are what is worth seeing. */ missesFirst?: boolean;
}>();
const quality = useQuality();
</script>

<template>
  <span v-if="rate.estimate">
    <button
      class="link"
      :aria-label="`${title}: ${inPercent(rate.estimate.value)}`"
      @click="
        quality.open(
          title,
          missesFirst
            ? { [misses]: rate.misses, [hits]: rate.hits }
            : { [hits]: rate.hits, [misses]: rate.misses },
        )
      "
    >
      {{ inPercent(rate.estimate.value) }}
    </button>
    <span class="quiet small">
      ({{ rate.estimate.interval.map((end) => Math.round(100 * end)).join(' to ') }}%),
      {{ rate.hits.count }} of {{ rate.of.count }}</span
    >
  </span>
  <span v-else class="quiet">No cases</span>
</template>
