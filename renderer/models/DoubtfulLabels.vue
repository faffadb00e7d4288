<script setup lang="ts">
import { describeContradiction } from '../../shared/contradictions.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import WithheldNote from '../scores/WithheldNote.vue';
import { useSession } from '../stores/session.ts';
import PhotoLink from './PhotoLink.vue';

const session = useSession();
const { value: lists, failure } = useLoaded(
  () => [
    session.state?.model,
    session.jobs.length,
    session.state?.grader,
    session.project?.policy.gradeThenReveal,
  ],
  () => api.models.doubtfulLabels.query(),
);
</script>

<template>
  <aside class="side" aria-label="Labels" tabindex="0">
    <section v-if="!lists" :class="failure ? 'caution' : 'quiet'">
      {{ failure ?? 'Checking the labels…' }}
    </section>
    <template v-else>
      <section v-if="lists.notAnalysed" class="quiet small">
        {{ counted(lists.notAnalysed, 'label') }} cannot be checked until the photos have been analysed.
      </section>
      <section aria-label="Check these">
        <h2>Check these labels</h2>
        <p class="quiet small">
          A wrong label teaches the model a mistake. These are the ones most in doubt.
        </p>
        <p v-for="each in lists.contradictions" :key="each.about" class="caution" role="alert">
          {{ describeContradiction(each) }}
        </p>
        <WithheldNote v-if="lists.withheld" />
        <p v-else-if="lists.checkThese.length + lists.contradictions.length === 0" class="quiet small">
          No label is in doubt.
        </p>
        <div v-for="{ id, why } in lists.checkThese" :key="id + why" class="small">
          <PhotoLink :id />
          <p class="quiet">{{ why }}</p>
        </div>
      </section>
    </template>
  </aside>
</template>
