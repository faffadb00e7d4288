<script setup lang="ts">
import { EYES } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { describeTicks, EYE_NAMES } from '../../shared/screening/wording.ts';
import { useKeys } from '../parts/keys.ts';
import type { VisitView } from '../stores/visits.ts';
import { eyeInBrief } from './wording.ts';

const STAGES = { first: 'First read', second: 'Second read', arbitration: 'Arbitration' };
const props = defineProps<{ visit: VisitView }>();
const emit = defineEmits<{ adopt: [read: VisitRead] }>();

useKeys('Signing', [
  {
    keys: ['Shift+1', 'Shift+2'],
    label: 'Arbitrate from the first, second read',
    run: (i) => emit('adopt', props.visit.signatures[i].read),
    when: () => props.visit.stage === 'arbitration',
  },
]);
</script>

<template>
  <section
    v-for="({ id, stage, grader, read, outcome }, i) in visit.signatures"
    :key="id"
    class="small"
    :aria-label="STAGES[stage]"
  >
    <p>
      <strong>{{ STAGES[stage] }}, {{ grader }}:</strong> {{ outcome.outcome }}
    </p>
    <p v-for="eye in EYES" :key="eye">
      {{ EYE_NAMES[eye] }}: {{ eyeInBrief(read.eyes[eye]) }}
      <span class="quiet">{{ describeTicks(read.eyes[eye]) }}</span>
    </p>
    <p v-if="read.otherReferral || read.note" class="quiet">{{ read.otherReferral }} {{ read.note }}</p>
    <button v-if="visit.stage === 'arbitration'" @click="emit('adopt', read)">
      Start from this read <kbd>Shift+{{ i + 1 }}</kbd>
    </button>
  </section>
  <section v-if="visit.previous?.final" class="small quiet">
    <p>Previous visit, {{ visit.previous.date }}: {{ visit.previous.final.outcome.outcome }}</p>
    <p v-for="eye in EYES" :key="eye">
      {{ EYE_NAMES[eye] }}: {{ eyeInBrief(visit.previous.final.read.eyes[eye]) }}
    </p>
  </section>
</template>
