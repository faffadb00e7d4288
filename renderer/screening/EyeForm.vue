<script setup lang="ts">
import { computed } from 'vue';
import { GRADE_NAMES, GRADES, type Grade } from '../../shared/grading.ts';
import {
  ACUITIES,
  DISEASES,
  FEATURE_KEYS,
  FEATURES,
  gradeEye,
  type EyeRead,
  type Feature,
} from '../../shared/screening/eye.ts';
import { featureName, PROTOCOLS, type ProtocolName } from '../../shared/screening/protocols/index.ts';
import { useKeys } from '../parts/keys.ts';
import { isEntered } from './entered.ts';
import { FEATURE_GROUPS } from './featureGroups.ts';
import { verdictName } from '../project/wording.ts';
import { codesOf } from '../../shared/words.ts';

const KEYS: Partial<Record<Feature, string>> = {
  microaneurysm: 'A',
  haemorrhage: 'B',
  exudate: 'X',
  cottonWool: 'C',
  exudateNearFovea: 'V',
  newVessels: 'W',
};

const groups: Record<string, Partial<Record<Feature, string>>> = FEATURE_GROUPS;
const props = defineProps<{ disabled: boolean; protocol: ProtocolName }>();
const eye = defineModel<EyeRead>({ required: true });
const when = (): boolean => !props.disabled && eye.value.view !== 'missing';
const rules = computed(() => PROTOCOLS[props.protocol]);
/** A tick that was made under another protocol stays in view, so that it can be cleared. */
const offered = (feature: Feature): boolean =>
  rules.value.features.includes(feature) || eye.value.features.includes(feature);

const shownGrade = computed(() =>
  props.disabled || isEntered(eye.value) ? gradeEye(eye.value).grade : null,
);

function type(grade: Grade): void {
  eye.value.typedGrade = grade;
  // A grade that is not referable says that the eye could be graded after all.
  if (grade < 2) eye.value.view = 'gradable';
}

function toggleUngradable(): void {
  eye.value.view = eye.value.view === 'ungradable' ? 'gradable' : 'ungradable';
}

function tick(feature: Feature): void {
  const { features } = eye.value;
  eye.value.features = features.includes(feature)
    ? features.filter((other) => other !== feature)
    : [...features, feature];
}

useKeys('Grading an eye', [
  {
    keys: GRADES.map(String),
    label: 'Give the grade',
    each: GRADES.map((grade) => `Grade ${verdictName(grade)}`),
    run: (i) => type(GRADES[i]),
    when,
  },
  { keys: ['U'], label: 'Ungradable', run: toggleUngradable, when },
  ...FEATURE_KEYS.map((feature) => ({
    keys: [KEYS[feature] ?? []].flat(),
    label: FEATURES[feature].name,
    run: () => tick(feature),
    when: () => when() && offered(feature),
  })),
]);
</script>

<template>
  <fieldset class="stack form" :disabled>
    <label v-if="eye.view === 'missing'" class="stack">
      There is no photo of this eye. Unless you record a reason, the patient is called back.
      <input v-model="eye.missingReason" type="text" maxlength="100" placeholder="Reason" />
    </label>
    <template v-else>
      <div class="row grades">
        <span class="quiet small">Grade</span>
        <button
          v-for="grade in rules.scale ? GRADES.slice(0, 1) : GRADES"
          :key="grade"
          class="grow"
          :title="GRADE_NAMES[grade]"
          :aria-pressed="shownGrade === grade"
          @click="type(grade)"
        >
          {{ rules.scale ? 'No retinopathy' : grade }}
        </button>
        <button :aria-pressed="eye.view === 'ungradable'" @click="toggleUngradable">Ungradable</button>
      </div>
      <fieldset v-for="(labels, group) in groups" :key="group" class="boxes small">
        <legend>{{ group }}</legend>
        <label
          v-for="feature in codesOf<Feature>(labels).filter(offered)"
          :key="feature"
          class="row"
          :title="featureName(feature, protocol)"
        >
          <input v-model="eye.features" type="checkbox" :value="feature" />
          {{ rules.featureNames[feature]?.brief ?? labels[feature] }}
          <kbd v-if="KEYS[feature]">{{ KEYS[feature] }}</kbd>
        </label>
      </fieldset>
      <fieldset class="row diseases small">
        <legend>Other disease</legend>
        <label v-for="(name, disease) in DISEASES" :key="disease" class="row"
          ><input v-model="eye.diseases" type="checkbox" :value="disease" />{{ name }}</label
        >
      </fieldset>
    </template>
    <label class="row small">
      <span class="grow">Visual acuity</span>
      <select v-model="eye.acuity">
        <option :value="null">Not recorded</option>
        <option v-for="acuity in ACUITIES" :key="acuity">{{ acuity }}</option>
      </select>
    </label>
  </fieldset>
</template>

<style scoped>
.form {
  gap: 0.35rem;
}
.grades {
  gap: 3px;
}
.grades span {
  margin-right: 4px;
}
.grades .grow {
  padding-inline: 0;
}
legend {
  font-weight: 600;
  color: var(--quiet);
}
.boxes {
  display: grid;
  grid-template-columns: 1fr 1fr;
}
.diseases {
  gap: 18px;
}
fieldset fieldset label {
  gap: 6px;
  min-height: 1.55rem;
  white-space: nowrap;
}
select {
  min-height: 24px;
  padding-block: 2px;
}
@media (min-height: 900px) {
  .form {
    gap: 0.9rem;
  }
  fieldset fieldset label {
    min-height: 1.9rem;
  }
}
</style>
