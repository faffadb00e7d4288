<script setup lang="ts">
import { computed } from 'vue';
import {
  inUnit,
  MODEL_SOURCE,
  ZONES,
  type LayerMeasures,
  type Unit,
} from '../../shared/measurements/photo.ts';
import { QUADRANTS } from '../../shared/screening/fields.ts';
import type { Answers } from '../engine/client.ts';
import BarPlot from '../parts/BarPlot.vue';
import { useLayers } from '../stores/layers.ts';
import { range, shown, shownIn, symbolOf } from './wording.ts';

const props = defineProps<{ measured: Answers['measurements']['photo']; unit: Unit }>();
const layers = useLayers();
const vessels = computed(() => props.measured.layers.find((each) => each.vessels)?.vessels);
const across = (layer: string, of: (each: LayerMeasures) => number | null | undefined): string =>
  range(
    props.measured.byAnnotator
      .filter((each) => each.layer === layer && each.approved)
      .map((each) => of(each) ?? null),
  );
const plots = computed(() =>
  (
    [
      ['By quadrant', 'quadrant', QUADRANTS],
      ['By ETDRS zone', 'zone', ZONES],
    ] as const
  ).map(([title, by, places]) => ({
    title,
    categories: places.map((place) => [place[0].toUpperCase() + place.slice(1)]),
    series: props.measured.layers.flatMap(({ layer, lesions }) =>
      lesions?.some((lesion) => lesion[by])
        ? [
            {
              name: layers.name(layer),
              colour: layers.table[layer].colour,
              values: places.map((place) => lesions.filter((lesion) => lesion[by] === place).length),
            },
          ]
        : [],
    ),
  })),
);
</script>

<template>
  <section class="card" aria-label="This photo">
    <table v-if="measured.layers.length" class="ruled">
      <tr>
        <th>Layer</th>
        <th>Mask by</th>
        <th>Lesions</th>
        <th>Area, {{ symbolOf(unit, 2) }}</th>
        <th>Nearest to the fovea, {{ symbolOf(unit) }}</th>
      </tr>
      <tr v-for="{ layer, source, lesions, area, nearest } in measured.layers" :key="layer">
        <td>
          <span class="swatch" :style="{ background: layers.table[layer].colour }" /> {{ layers.name(layer) }}
        </td>
        <td>
          <span v-if="source === MODEL_SOURCE" class="badge caution">The model</span
          ><template v-else>{{ source }}</template>
        </td>
        <td>
          {{ lesions?.length }}
          <span class="quiet small">{{ across(layer, (each) => each.lesions?.length) }}</span>
        </td>
        <td>
          {{ shownIn(area, unit, measured, 2) }}
          <span class="quiet small">{{ across(layer, (each) => inUnit(each.area, unit, measured, 2)) }}</span>
        </td>
        <td>{{ lesions ? shownIn(nearest, unit, measured) : '' }}</td>
      </tr>
    </table>
    <p v-else class="quiet">This photo has no mask to measure.</p>
    <p v-if="vessels">
      <strong>Vessels:</strong> density {{ shown(vessels.density) }}, calibre
      {{ shownIn(vessels.calibre, unit, measured) }} {{ symbolOf(unit) }}, tortuosity
      {{ vessels.tortuosity?.toFixed(3) ?? '–' }}, fractal dimension {{ shown(vessels.fractalDimension) }}.
    </p>
    <p v-if="measured.cupToDisc">
      <strong>Cup to disc:</strong> {{ measured.cupToDisc.vertical.toFixed(2) }} vertically,
      {{ measured.cupToDisc.area.toFixed(2) }} by area.
    </p>
    <p class="quiet small">
      The model's mask is measured where no other is in force. A grey range runs across the annotators'
      approved masks.
    </p>
  </section>
  <div v-if="plots.some(({ series }) => series.length)" class="cards">
    <section v-for="{ title, categories, series } in plots" :key="title" class="card" :aria-label="title">
      <h3>Lesions {{ title.replace('By', 'by') }}</h3>
      <BarPlot v-if="series.length" :categories :series stacked />
      <p v-else class="quiet">The disc or the fovea is not known.</p>
    </section>
  </div>
</template>
