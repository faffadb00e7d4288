<script setup lang="ts">
import { describeContradiction } from '../../shared/contradictions.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import WithheldNote from '../scores/WithheldNote.vue';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import PhotoLink from './PhotoLink.vue';

const [session, worklist] = [useSession(), useWorklist()];
const { value: lists, failure } = useLoaded(
  () => [
    session.state?.model,
    session.jobs.length,
    session.state?.grader,
    session.project?.policy.gradeThenReveal,
  ],
  () => api.models.suggestions.query(),
);
defineEmits<{ label: [] }>();

function queue(): void {
  worklist.queue = lists.value?.labelNext.map(({ id }) => id) ?? [];
  worklist.selectedId = worklist.queue[0];
}
</script>

<template>
  <aside class="side">
    <section v-if="!lists" :class="failure ? 'caution' : 'quiet'">
      {{ failure ?? 'Looking for photos to suggest…' }}
    </section>
    <template v-else>
      <section v-if="lists.notAnalysed" class="quiet small">
        Not analysed yet, and so in neither list: {{ lists.notAnalysed }}
      </section>
      <section aria-label="Check these">
        <h2>Check these</h2>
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
      <section aria-label="Label next">
        <h2>Label next</h2>
        <p v-if="lists.labelNext.length === 0" class="quiet small">No analysed photo lacks a grade.</p>
        <template v-else>
          <p class="quiet small">
            The model is least sure of these, and they are least like the photos that have grades.
          </p>
          <button
            @click="
              queue();
              $emit('label');
            "
          >
            Grade them in this order
          </button>
          <ol class="small">
            <li v-for="{ id } in lists.labelNext" :key="id"><PhotoLink :id /></li>
          </ol>
        </template>
      </section>
    </template>
  </aside>
</template>
