import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Title,
  Tooltip,
  type ChartConfiguration,
} from 'chart.js';
import { watchPostEffect, type Ref } from 'vue';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Title,
  Tooltip,
);

/** Draws a chart in the page's colours and typeface, and draws it anew when its data change. */
export function useChart<Type extends 'bar' | 'scatter'>(
  canvas: Readonly<Ref<HTMLCanvasElement | null>>,
  configuration: () => ChartConfiguration<Type>,
): void {
  watchPostEffect((onCleanup) => {
    if (!canvas.value) return;
    const style = getComputedStyle(canvas.value);
    Object.assign(Chart.defaults, {
      color: style.getPropertyValue('--quiet'),
      borderColor: style.getPropertyValue('--line'),
      animation: false,
      maintainAspectRatio: false,
    });
    Object.assign(Chart.defaults.font, {
      family: style.fontFamily,
      size: parseInt(style.getPropertyValue('--small-size')),
    });
    Object.assign(Chart.defaults.plugins.title, { color: style.color, align: 'start' });
    Object.assign(Chart.defaults.plugins.legend, { position: 'bottom' });
    Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10 });
    const chart = new Chart(canvas.value, configuration());
    onCleanup(() => chart.destroy());
  });
}
