<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import { seriesColour } from '../../shared/plot.ts';
import { useChart } from './useChart.ts';

const props = defineProps<{
  /** Each is a group of bars. Its name may have several lines. */
  categories: string[][];
  series: { name: string; colour?: string; values: (number | null)[] }[];
  /** The values are shares, from 0 to 1. */
  shares?: boolean;
  stacked?: boolean;
}>();
const format = computed(
  () => ({ style: props.shares ? 'percent' : 'decimal', maximumFractionDigits: 0 }) as const,
);
const inWords = computed(() =>
  props.series
    .map(({ name, values }) => {
      const bars = values.map(
        (value, i) =>
          `${props.categories[i].join(' ')} ${value?.toLocaleString('en', format.value) ?? 'unknown'}`,
      );
      return `${name}: ${bars.join(', ')}.`;
    })
    .join(' '),
);

useChart(useTemplateRef('canvas'), () => ({
  type: 'bar',
  data: {
    labels: props.categories,
    datasets: props.series.map(({ name, colour, values }, i) => ({
      label: name,
      data: values,
      backgroundColor: colour ?? seriesColour(2 * i),
      borderRadius: 3,
      maxBarThickness: 22,
    })),
  },
  options: {
    indexAxis: 'y',
    plugins: { legend: { display: props.stacked || props.series.length > 1 } },
    scales: {
      x: {
        stacked: props.stacked,
        min: 0,
        max: props.shares ? 1 : undefined,
        ticks: { format: format.value, precision: props.shares ? 1 : 0 },
      },
      y: { stacked: props.stacked, grid: { display: false }, ticks: { autoSkip: false } },
    },
  },
}));
</script>

<template>
  <div
    class="plot"
    :style="{ height: `${(stacked ? 7 : 4) + categories.length * (stacked ? 1.8 : 1.4 + series.length)}rem` }"
  >
    <canvas ref="canvas" role="img" :aria-label="inWords" />
  </div>
</template>

<style scoped>
.plot {
  position: relative;
}
</style>
