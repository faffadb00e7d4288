<script setup lang="ts">
import { computed } from 'vue';
import { entriesByTask, TASK_NAMES } from '../../shared/models.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import FigureTable from '../scores/FigureTable.vue';

const props = defineProps<{ version: number | null }>();
const { value: cards, failure } = useLoaded(
  () => props.version,
  () => api.models.cards.query(props.version),
);
type Card = Pick<NonNullable<typeof cards.value>['grade'], 'results' | 'training'>;
const listed = computed(() => entriesByTask<Card>(cards.value ?? {}).reverse());
</script>

<template>
  <section class="card" aria-label="Model cards">
    <h3>Every measured result, and what each part learnt from</h3>
    <p v-if="failure" class="caution" role="alert">{{ failure }}</p>
    <div v-if="cards">
      <details v-for="[task, card] in listed" :key="task">
        <summary>{{ TASK_NAMES[task] }}</summary>
        <FigureTable v-if="card.results.length" :figures="card.results" />
        <p v-else class="quiet">It has no results of its own.</p>
        <p class="quiet small">Built on {{ card.training.encoder }}. Trained on:</p>
        <ul class="quiet small">
          <li v-for="{ name, credit, terms } in card.training.data" :key="name">
            {{ name }}: {{ credit }}. Terms: {{ terms }}.
          </li>
        </ul>
      </details>
    </div>
  </section>
</template>
