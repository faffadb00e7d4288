<script setup lang="ts">
import { ref } from 'vue';
import { DEFAULT_OUTCOMES, type Outcome, type Override } from '../../shared/screening/outcome.ts';
import {
  findingsOf,
  protocolOfFinding,
  RULES,
  type Finding,
} from '../../shared/screening/protocols/index.ts';
import FormDialog from '../parts/FormDialog.vue';
import { useSession } from '../stores/session.ts';

const props = defineProps<{
  /** The outcome as it stands. */ outcome: Outcome;
  sign: (override: Override) => Promise<unknown>;
}>();
const outcomes = useSession().project?.policy.outcomes ?? DEFAULT_OUTCOMES;
const others = findingsOf(protocolOfFinding(props.outcome.finding)).filter(
  (each) => each !== props.outcome.finding,
);
const finding = ref<Finding>();
const reason = ref('');
const send = async (): Promise<unknown> =>
  finding.value && props.sign({ finding: finding.value, reason: reason.value });
</script>

<template>
  <FormDialog title="Override the outcome" action="Sign the override" :send>
    <p>
      The outcome is now: <strong>{{ outcome.outcome }}</strong>, within {{ outcome.days }} days. The grades
      stay as they are.
    </p>
    <label class="field"
      >New outcome
      <select v-model="finding" required>
        <option v-for="each in others" :key="each" :value="each">
          {{ outcomes[each].outcome }}, within {{ outcomes[each].days }} days ({{ RULES[each].name }})
        </option>
      </select>
    </label>
    <label class="field">Reason <textarea v-model="reason" required maxlength="500" rows="3" /></label>
    <p class="quiet">The reason is printed on the report and on the letters to doctors.</p>
  </FormDialog>
</template>
