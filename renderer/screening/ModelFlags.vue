<script setup lang="ts">
import { attentionIn, showsRetina, suspectedIn, type Findings } from '../../shared/findings.ts';
import { DISEASES } from '../../shared/screening/eye.ts';
import { percent } from '../project/wording.ts';

const EDEMA = ['no hard exudate', 'exudate away from the fovea', 'exudate within 1 DD of the fovea'];

defineProps<{ findings: Findings }>();
</script>

<template>
  <p
    v-if="findings.status === 'graded' && findings.edemaRisk > 0"
    class="small"
    :class="{ caution: findings.edemaRisk === 2 }"
  >
    Edema risk {{ findings.edemaRisk }}: {{ EDEMA[findings.edemaRisk] }}
  </p>
  <template v-if="showsRetina(findings)">
    <p v-for="disease in suspectedIn(findings)" :key="disease" class="small caution">
      Look for: {{ DISEASES[disease] }} ({{ percent(findings.diseases[disease]) }})
    </p>
  </template>
  <p v-for="words in attentionIn(findings)" :key="words" class="small caution">Attention: {{ words }}</p>
</template>
