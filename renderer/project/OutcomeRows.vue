<script setup lang="ts">
import type { OutcomeTable } from '../../shared/screening/outcome.ts';
import { findingsOf, PROTOCOLS, RULES, type ProtocolName } from '../../shared/screening/protocols/index.ts';

defineProps<{ protocol: ProtocolName }>();
const outcomes = defineModel<OutcomeTable>({ required: true });
</script>

<template>
  <table class="ruled">
    <tr>
      <th scope="col">Finding</th>
      <th scope="col">Outcome</th>
      <th scope="col">Due within (days)</th>
    </tr>
    <tr v-for="finding in findingsOf(protocol)" :key="finding">
      <td>
        {{ RULES[finding].name }}
        <p v-if="RULES[finding].unconfirmed" class="small caution">
          Not confirmed. {{ RULES[finding].unconfirmed }}
        </p>
      </td>
      <td>
        <input
          v-model="outcomes[finding].outcome"
          type="text"
          size="36"
          maxlength="60"
          required
          :aria-label="`Outcome: ${RULES[finding].name}`"
        />
      </td>
      <td>
        <input
          v-model.number="outcomes[finding].days"
          type="number"
          min="0"
          max="1100"
          required
          :aria-label="`Days: ${RULES[finding].name}`"
        />
      </td>
    </tr>
  </table>
  <p class="quiet small">
    The days are Redfree's own defaults, and not a standard.
    {{
      PROTOCOLS[protocol].outcomeBy === 'soonest'
        ? 'If a visit meets several rows, the one that is due soonest applies.'
        : 'If a visit meets several rows, the highest names its outcome, and the soonest gives its date.'
    }}
    What is signed already does not change.
  </p>
</template>

<style scoped>
td {
  max-width: 36rem;
  vertical-align: middle;
}
.ruled td {
  padding-block: 3px;
}
[type='number'] {
  width: 80px;
}
</style>
