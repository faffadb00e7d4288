<script setup lang="ts">
import { describeCalled, METHODS, type MethodName } from '../../shared/methods.ts';
import { api } from '../engine/client.ts';
import { percent } from '../project/wording.ts';
import { useResult } from '../scores/useResult.ts';
import { useWorklist } from '../stores/worklist.ts';

const props = defineProps<{ method: MethodName; photoId: number; trainedAt: string; classifier?: string }>();
const worklist = useWorklist();
const { value: grade, failure } = useResult(
  // The entry changes when the photo's analysis arrives.
  () => [props, worklist.byId.get(props.photoId)],
  () => api.methods.grade.query({ method: props.method, photoId: props.photoId }),
);

const listed = (chances: number[]): string =>
  METHODS[props.method].classes.map((name, i) => `${name}: ${percent(chances[i])}`).join(' · ');

const NO_GRADE = {
  withheld: 'The answer is hidden until you have signed this visit.',
  notAnalysed: 'This photo has not been analysed by the models in use yet.',
  notGradable: "Redfree's own model could not grade this photo, so the method gives no answer.",
};
</script>

<template>
  <section class="card" aria-label="Research grade">
    <h2>The trained method's answer for the chosen photo</h2>
    <p v-if="!grade" :class="failure ? 'caution' : 'quiet'">{{ failure ?? 'Working…' }}</p>
    <p v-else-if="grade.status !== 'graded'">{{ NO_GRADE[grade.status] }}</p>
    <template v-else>
      <p>
        <strong>{{ describeCalled(grade) }}</strong> <span class="caution">Research only.</span>
        <span v-if="grade.learntFrom" class="quiet">
          This is one of the training photos, so it is no fair test.</span
        >
      </p>
      <p class="quiet small">
        <template v-if="classifier">From “{{ classifier }}”. </template>{{ listed(grade.chances) }}
      </p>
    </template>
  </section>
</template>
