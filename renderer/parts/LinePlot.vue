<script setup lang="ts">
import { useTemplateRef } from 'vue';
import { seriesColour, type Axis, type Plot } from '../../shared/plot.ts';
import { useChart } from './useChart.ts';

const props = defineProps<{ plot: Plot }>();
const scale = ({ label, most }: Axis): object => ({
  min: 0,
  max: most,
  title: { display: true, text: label },
  ticks: { maxTicksLimit: 6 },
});

useChart(useTemplateRef('canvas'), () => ({
  type: 'scatter',
  data: {
    datasets: props.plot.series.map(({ name, points, colour }, i) => ({
      label: name,
      data: points.map(([x, y]) => ({ x, y })),
      borderColor: colour ?? seriesColour(i),
      backgroundColor: colour ?? seriesColour(i),
      borderWidth: 2,
      showLine: true,
      pointRadius: points.length === 1 ? 3 : 0,
    })),
  },
  options: {
    interaction: { mode: 'nearest', intersect: false },
    plugins: { title: { display: true, text: props.plot.title } },
    scales: { x: scale(props.plot.x), y: scale(props.plot.y) },
  },
}));
</script>

<template>
  <div class="plot">
    <canvas ref="canvas" role="img" :aria-label="`${plot.title}: ${plot.y.label} against ${plot.x.label}`" />
  </div>
</template>

<style scoped>
.plot {
  position: relative;
  flex: none;
  width: 27rem;
  max-width: 100%;
  height: 25rem;
}
</style>
