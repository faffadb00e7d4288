<script setup lang="ts">
import { computed } from 'vue';
import { showsRetina, whyNoGrade } from '../../shared/findings.ts';
import { GRADES, referralReason } from '../../shared/grading.ts';
import type { Entry } from '../engine/client.ts';
import { headline, percent } from '../project/wording.ts';
import ModelFlags from '../screening/ModelFlags.vue';
import { useSession } from '../stores/session.ts';

const props = defineProps<{ entry: Entry }>();
const session = useSession();
const findings = computed(() => props.entry.prediction?.findings);
const summary = computed(() => headline(props.entry));
</script>

<template>
  <section aria-label="Model's suggestion">
    <h2>Model's suggestion</h2>
    <p class="headline" :class="summary.tone">{{ summary.text }}</p>
    <p v-if="entry.failure" class="caution">{{ entry.failure }}</p>
    <template v-if="findings">
      <p v-if="findings.status !== 'graded'">{{ whyNoGrade(findings) }}</p>
      <p v-if="showsRetina(findings)">
        <strong>{{ referralReason(findings) ? 'Refer' : 'No referral suggested' }}</strong>
        <span v-if="findings.status === 'graded'" class="quiet">
          <br />{{ percent(findings.referableProbability) }} chance of grade 2 or worse</span
        >
      </p>
      <ol v-if="findings.status === 'graded'" class="row chances small" aria-label="Chance of each grade">
        <li v-for="grade in GRADES" :key="grade" class="grow" :class="{ quiet: grade !== findings.grade }">
          <span class="track"><span :style="{ height: `${findings.probabilities[grade] * 100}%` }" /></span>
          {{ grade }}: {{ percent(findings.probabilities[grade]) }}
        </li>
      </ol>
      <ModelFlags :findings />
      <p v-if="entry.prediction?.model !== session.state?.model" class="quiet small">
        From earlier models. Analyse again to update it.
      </p>
    </template>
  </section>
</template>

<style scoped>
.headline {
  font-size: 1.4rem;
  line-height: 1.3;
  font-weight: 600;
}
.chances {
  gap: 4px;
  text-align: center;
  white-space: nowrap;
}
.track {
  display: flex;
  align-items: flex-end;
  height: 28px;
  background: var(--raised);
}
.track span {
  flex: 1;
  background: currentColor;
}
</style>
