<script setup lang="ts">
import { computed } from 'vue';
import { GRADE_NAMES, GRADES, type Grade } from '../../shared/grading.ts';
import {
  ACUITIES,
  DISEASES,
  FEATURES,
  gradeEye,
  type EyeRead,
  type Feature,
} from '../../shared/screening/eye.ts';
import { useKeys } from '../parts/keys.ts';
import { isEntered } from './entered.ts';

const KEYS: Partial<Record<Feature, string>> = {
  microaneurysm: 'A',
  haemorrhage: 'B',
  exudate: 'X',
  cottonWool: 'C',
  exudateNearFovea: 'V',
  newVessels: 'W',
};

const props = defineProps<{ disabled: boolean }>();
const eye = defineModel<EyeRead>({ required: true });
const when = (): boolean => !props.disabled && eye.value.view !== 'missing';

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
  { keys: GRADES.map(String), label: 'Type the grade', run: (i) => type(GRADES[i]), when },
  { keys: ['U'], label: 'Ungradable', run: toggleUngradable, when },
  ...Object.entries(KEYS).map(([feature, key]) => ({
    keys: [key],
    label: FEATURES[feature as Feature].name,
    run: () => tick(feature as Feature),
    when,
  })),
]);
</script>

<template>
  <fieldset class="stack" :disabled>
    <label v-if="eye.view === 'missing'" class="stack">
      There is no photo of this eye. Unless a reason is recorded, the patient is called back.
      <input v-model="eye.missingReason" type="text" maxlength="100" placeholder="Reason" />
    </label>
    <template v-else>
      <div class="row grades">
        <button
          v-for="grade in GRADES"
          :key="grade"
          class="grow"
          :title="GRADE_NAMES[grade]"
          :aria-pressed="shownGrade === grade"
          @click="type(grade)"
        >
          {{ grade }}
        </button>
        <button :aria-pressed="eye.view === 'ungradable'" @click="toggleUngradable">Ungradable</button>
      </div>
      <div>
        <label v-for="({ name }, feature) in FEATURES" :key="feature" class="row small">
          <input v-model="eye.features" type="checkbox" :value="feature" />
          <span class="grow">{{ name }}</span> <kbd v-if="KEYS[feature]">{{ KEYS[feature] }}</kbd>
        </label>
      </div>
      <div class="row wrap small">
        <label v-for="(name, disease) in DISEASES" :key="disease" class="row"
          ><input v-model="eye.diseases" type="checkbox" :value="disease" />{{ name }}</label
        >
      </div>
    </template>
    <label class="row">
      <span class="grow">Visual acuity</span>
      <select v-model="eye.acuity">
        <option :value="null">Not recorded</option>
        <option v-for="acuity in ACUITIES" :key="acuity">{{ acuity }}</option>
      </select>
    </label>
  </fieldset>
</template>

<style scoped>
fieldset {
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
}
.grades {
  gap: 3px;
}
.grades .grow {
  padding-inline: 0;
}
label.row {
  gap: 4px;
  min-height: 24px;
}
</style>
