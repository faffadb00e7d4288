<script setup lang="ts">
import { Check, X } from '@lucide/vue';
import { computed } from 'vue';
import { api } from '../engine/client.ts';
import BarPlot from '../parts/BarPlot.vue';
import { useResult } from '../scores/useResult.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { abilitiesOf, lesionBars, referralBars } from './abilities.ts';
import ModelCards from './ModelCards.vue';
import VersionComparison from './VersionComparison.vue';

const session = useSession();
const navigation = useNavigation();
const { value: model, failure } = useResult(
  () => null,
  async () => {
    const { inUse, damage, versions } = await api.models.list.query();
    if (damage) throw new Error(`${damage} Under Retraining, roll back or adopt another version.`);
    return {
      inUse,
      version: versions.find(({ id }) => id === inUse),
      cards: await api.models.cards.query(inUse),
    };
  },
);
const abilities = computed(() => model.value && abilitiesOf(model.value.cards));
const plots = computed(() => {
  const cards = model.value?.cards;
  const all = cards
    ? [
        { title: 'Finding referable retinopathy', ...referralBars(cards) },
        { title: 'Finding lesions', ...lesionBars(cards) },
      ]
    : [];
  return all.filter(({ categories }) => categories.length > 0);
});
</script>

<template>
  <main class="page" tabindex="0">
    <div class="row">
      <div class="grow">
        <h2 class="title">
          {{
            !model
              ? 'Model in use'
              : model.inUse
                ? `Version ${model.inUse} is in use`
                : 'The bundled models are in use'
          }}
        </h2>
        <p class="quiet">It only suggests. A qualified person must confirm every result.</p>
      </div>
      <button v-if="navigation.mayOpen('scores')" @click="navigation.go('scores')">
        Score it on your photos
      </button>
      <button v-if="navigation.mayOpen('retraining')" class="primary" @click="navigation.go('retraining')">
        Retrain it
      </button>
    </div>
    <p v-if="failure" class="note urgent" role="alert">{{ failure }}</p>
    <p v-if="session.state?.olderModels" class="note caution">
      Redfree now comes with better models. Open Retraining to refit yours on them.
    </p>
    <template v-if="model && abilities">
      <div class="cards">
        <section class="card">
          <h3>It can</h3>
          <ul class="stack">
            <li v-for="line in abilities.can" :key="line" class="row"><Check class="good" />{{ line }}</li>
          </ul>
        </section>
        <section class="card">
          <h3>It cannot</h3>
          <ul class="stack">
            <li v-for="line in abilities.cannot" :key="line" class="row"><X class="urgent" />{{ line }}</li>
          </ul>
        </section>
      </div>
      <section v-if="model.version?.report" class="card">
        <h3>On this project's held-out photos</h3>
        <VersionComparison :report="model.version.report" :parent-id="model.version.parentId" />
      </section>
      <div v-if="plots.length" class="cards">
        <section v-for="{ title, categories, series } in plots" :key="title" class="card">
          <h3>{{ title }}</h3>
          <BarPlot :categories :series shares />
          <p class="quiet small">
            Measured on test photos that it never learnt from. The sets are small, and some hold only a few
            diseased eyes. The tables below give the intervals.
          </p>
        </section>
      </div>
      <ModelCards :version="model.inUse" />
    </template>
  </main>
</template>
