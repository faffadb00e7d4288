<script setup lang="ts">
import { computed } from 'vue';
import type { GradeOpinion } from '../../shared/decisions/grades.ts';
import { describePassedOver, STATE_NAMES } from '../../shared/decisions/wording.ts';
import { api, type Entry } from '../engine/client.ts';
import { stateTone, verdictName } from '../project/wording.ts';
import { useSession } from '../stores/session.ts';

const props = defineProps<{
  entry: Entry;
  /** The grader has a grade of their own here. */ maySettle: boolean;
}>();
const grade = computed(() => props.entry.grade);
const session = useSession();
const unsettled = computed(() =>
  grade.value.passedOver.some(({ reason }) => reason === 'disputed' || reason === 'outOfDate'),
);
const source = ({ author, signed, kind }: GradeOpinion): string =>
  signed ? `${author}, in the signed visit` : kind === 'ruling' ? `${author}, settling a dispute` : author;
const settle = (): Promise<unknown> =>
  api.project.settleGrade.mutate({ photoId: props.entry.id, seen: props.entry.opinions.map(({ id }) => id) });
</script>

<template>
  <section v-if="grade.state !== 'none' || grade.passedOver.length" aria-label="Grade in force">
    <h2>Grade in force</h2>
    <p v-if="grade.inForce">
      <strong>{{ verdictName(grade.inForce.verdict) }}</strong>
      <span class="quiet"> · final, by {{ source(grade.inForce) }}</span>
    </p>
    <p v-else :class="stateTone(grade.state)">
      <strong>{{ STATE_NAMES[grade.state] }}.</strong> Exports, scores and retraining leave this photo's grade
      out.
    </p>
    <template v-if="grade.passedOver.length">
      <p v-for="opinion in entry.opinions" :key="opinion.id" class="small">
        {{ source(opinion) }}: {{ verdictName(opinion.verdict)
        }}{{ opinion.edemaRisk ? `, edema risk ${opinion.edemaRisk}` : '' }}
      </p>
      <template v-if="grade.state !== 'disputed' || !unsettled">
        <p v-for="line in new Set(grade.passedOver.map(describePassedOver))" :key="line" class="small quiet">
          Not used: {{ line }}.
        </p>
      </template>
    </template>
    <template v-if="unsettled">
      <p v-if="!session.allows('arbitrate')" class="small quiet">An arbitrator can settle it.</p>
      <button v-else-if="maySettle" @click="settle">Make my grade final</button>
      <p v-else class="small quiet">To settle it, give your own grade first.</p>
    </template>
    <p v-if="grade.passedOver.length && entry.opinions.some(({ signed }) => signed)" class="small caution">
      The report and the referral follow the signed visit. To change them, amend it under Visits.
    </p>
  </section>
</template>
