<script setup lang="ts">
import { ATTENTION } from '../../shared/causes.ts';
import { attentionIn, seriousIn, showsRetina, suspectedIn, type Findings } from '../../shared/findings.ts';
import { flagName, suspicionOf } from '../../shared/screening/eye.ts';
import { percent } from '../project/wording.ts';
import { useDisplay } from '../stores/display.ts';

const EDEMA = [
  'no hard exudate',
  'exudate is likely, away from the fovea',
  'exudate is likely within 1 DD of the fovea, marked or not',
];

defineProps<{ findings: Findings }>();
const display = useDisplay();
</script>

<template>
  <p
    v-if="findings.status === 'graded' && findings.edemaRisk > 0"
    class="small"
    :class="{ caution: findings.edemaRisk === 2 }"
  >
    Edema risk {{ findings.edemaRisk }}: {{ EDEMA[findings.edemaRisk] }}.
  </p>
  <template v-if="showsRetina(findings)">
    <p v-if="seriousIn(findings).length" class="small urgent">
      {{
        findings.status === 'graded'
          ? 'The model refers this eye whatever its grade'
          : suspicionOf(seriousIn(findings))
      }}.
    </p>
    <p v-for="flag in suspectedIn(findings)" :key="flag" class="small caution">
      Look for: {{ flagName(flag) }} ({{ percent(findings.diseases[flag] ?? 0) }} likely).
    </p>
    <p v-if="findings.status === 'graded' && findings.maculaUnseen" class="small quiet">
      This field does not show the macula.
    </p>
    <p v-if="findings.dust" class="small">
      Dust on the camera makes {{ findings.dust.spots }} of the dark spots in this photo. The model left them
      out. Please have the camera cleaned.
      <label class="row"><input v-model="display.dustShown" type="checkbox" />Ring the dust</label>
    </p>
  </template>
  <p v-for="code in attentionIn(findings)" :key="code" class="small caution">{{ ATTENTION[code] }}</p>
</template>
