<script setup lang="ts">
import { computed } from 'vue';
import { withInterval } from '../../shared/evaluation.ts';
import { entriesByTask, TASK_NAMES } from '../../shared/models.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';

const props = defineProps<{ version: number | null }>();
const { value: cards, failure } = useLoaded(
  () => props.version,
  () => api.models.cards.query(props.version),
);
type Card = Pick<NonNullable<typeof cards.value>['grade'], 'results' | 'training'>;
const listed = computed(() => entriesByTask<Card>(cards.value ?? {}).reverse());
</script>

<template>
  <section class="stack" aria-label="Model cards">
    <h2>Model cards</h2>
    <p v-if="failure" class="caution" role="alert">{{ failure }}</p>
    <template v-if="cards">
      <details v-for="[task, card] in listed" :key="task">
        <summary>{{ TASK_NAMES[task] }}</summary>
        <table v-if="card.results.length">
          <tr>
            <th
              v-for="name in ['Measure', 'Tested on', 'Photos', 'Result (95% interval)']"
              :key="name"
              scope="col"
            >
              {{ name }}
            </th>
          </tr>
          <tr v-for="result in card.results" :key="result.name + result.data">
            <td v-for="(cell, i) in [result.name, result.data, result.photos, withInterval(result)]" :key="i">
              {{ cell }}
            </td>
          </tr>
        </table>
        <p v-else class="quiet">It has no results of its own.</p>
        <p class="quiet small">Built on {{ card.training.encoder }}. Trained on:</p>
        <ul class="quiet small">
          <li v-for="{ name, credit, terms } in card.training.data" :key="name">
            {{ name }}: {{ credit }}. Terms: {{ terms }}.
          </li>
        </ul>
      </details>
    </template>
  </section>
</template>
