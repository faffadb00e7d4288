<script setup lang="ts">
import { computed } from 'vue';
import { EYES } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import { useKeys } from '../parts/keys.ts';
import type { VisitView } from '../stores/visits.ts';
import { statementsOn } from './wording.ts';

const STAGES = { first: 'First read', second: 'Second read', arbitration: 'Arbitration' };
const props = defineProps<{ visit: VisitView }>();
const emit = defineEmits<{ adopt: [read: VisitRead] }>();

/** Each of the first two reads is held against the other. */
const reads = computed(() =>
  props.visit.signatures.map((signature, i, all) => {
    const other = i < 2 && all.at(1)?.stage === 'second' ? all[1 - i] : signature;
    return {
      ...signature,
      outcomeDiffers: signature.outcome.finding !== other.outcome.finding,
      causeDiffers: !signature.read.otherReferral.trim() !== !other.read.otherReferral.trim(),
      eyes: EYES.map((eye) => ({
        eye,
        statements: statementsOn(signature.read.eyes[eye], signature.protocol).map((text) => ({
          text,
          differs: !statementsOn(other.read.eyes[eye], other.protocol).includes(text),
        })),
      })),
    };
  }),
);

useKeys('Signing', [
  {
    keys: ['Shift+1', 'Shift+2'],
    label: 'Start from the first or second read',
    each: ['Start from the first read', 'Start from the second read'],
    run: (i) => emit('adopt', props.visit.signatures[i].read),
    when: () => props.visit.stage === 'arbitration',
  },
]);
</script>

<template>
  <div v-if="reads.length" class="reads small" role="group" aria-label="Earlier reads" tabindex="0">
    <section
      v-for="({ id, stage, grader, read, outcome, override, outcomeDiffers, causeDiffers, eyes }, i) in reads"
      :key="id"
      :aria-label="STAGES[stage]"
    >
      <p>
        <strong>{{ STAGES[stage] }}</strong> <span class="quiet">by {{ grader }}</span>
      </p>
      <p>
        <component :is="outcomeDiffers ? 'mark' : 'span'">{{ outcome.outcome }}</component>, within
        {{ outcome.days }} days
      </p>
      <p v-if="override" class="caution">Overridden: {{ override }}</p>
      <p v-for="{ eye, statements } in eyes" :key="eye">
        <span class="quiet">{{ EYE_NAMES[eye] }}: </span>
        <template v-for="({ text, differs }, n) in statements" :key="text"
          >{{ n ? '; ' : '' }}<component :is="differs ? 'mark' : 'span'">{{ text }}</component></template
        >
      </p>
      <p v-if="read.otherReferral">
        <span class="quiet">Other cause: </span
        ><component :is="causeDiffers ? 'mark' : 'span'">{{ read.otherReferral }}</component>
      </p>
      <p v-if="read.note" class="quiet">{{ read.note }}</p>
      <button v-if="visit.stage === 'arbitration' && i < 2" class="small" @click="emit('adopt', read)">
        Start from this read <kbd>Shift+{{ i + 1 }}</kbd>
      </button>
    </section>
  </div>
</template>

<style scoped>
.reads {
  display: grid;
  grid-auto-flow: column;
  grid-auto-columns: minmax(0, 1fr);
  max-height: 30vh;
  overflow-y: auto;
  background: var(--panel);
  border-top: 1px solid var(--line);
  outline-offset: -2px;
}
section {
  display: flex;
  flex-direction: column;
  gap: 3px;
  padding: 8px 12px;
  overflow-wrap: anywhere;
}
section + section {
  border-left: 1px solid var(--line);
}
button {
  align-self: flex-start;
  margin-top: auto;
}
</style>
