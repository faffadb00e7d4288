<script setup lang="ts">
import { computed } from 'vue';
import { GRADES } from '../../shared/grading.ts';
import type { Verdict } from '../../shared/reads.ts';
import {
  ENCODINGS,
  SCALES,
  type DateOrder,
  type Encoding,
  type Scale,
  type TableChoices,
} from '../../shared/tables.ts';
import { verdictName, type Reading } from './wording.ts';

const props = defineProps<{ name: string; reading: Reading | null; choices: TableChoices }>();
const emit = defineEmits<{ choose: [TableChoices] }>();

const VERDICTS: Verdict[] = [...GRADES, 'ungradable'];
const valueOf = ({ target }: Event): string => (target as HTMLSelectElement).value;
// A file that could not be read at all may only be in another encoding.
const hasEncoding = computed(() =>
  props.reading ? props.reading.encoding !== null : /\.(csv|tsv|txt)$/i.test(props.name),
);
const needsGrades = computed(
  () =>
    props.reading?.scale !== 'icdr' ||
    Boolean(props.choices.grades) ||
    props.reading.grades.some(({ verdict }) => verdict === null),
);

function countAs(value: string, event: Event): void {
  const verdict = VERDICTS.find((each) => String(each) === valueOf(event)) ?? null;
  emit('choose', { grades: { ...props.choices.grades, [value]: verdict } });
}
</script>

<template>
  <label v-if="reading && reading.sheets.length > 1" class="row">
    Sheet
    <select
      :value="reading.sheet ?? ''"
      @change="emit('choose', { sheet: valueOf($event), layout: undefined })"
    >
      <option value="" disabled>Choose one</option>
      <option v-for="sheet in reading.sheets" :key="sheet" :value="sheet">{{ sheet }}</option>
    </select>
  </label>
  <label v-if="hasEncoding" class="row">
    {{ reading ? 'This file is not Unicode. If names look wrong, choose another encoding:' : 'Encoding' }}
    <select
      :value="choices.encoding ?? reading?.encoding ?? ''"
      @change="emit('choose', { encoding: valueOf($event) as Encoding })"
    >
      <option value="" disabled>Choose one</option>
      <option v-for="(label, encoding) in ENCODINGS" :key="encoding" :value="encoding">{{ label }}</option>
    </select>
  </label>
  <label v-if="reading?.datesNeedOrder" class="row">
    03/04 means
    <select
      :value="choices.dates ?? ''"
      @change="emit('choose', { dates: (valueOf($event) || undefined) as DateOrder | undefined })"
    >
      <option value="">what the column's other dates show</option>
      <option value="day-first">3 April</option>
      <option value="month-first">March 4</option>
    </select>
  </label>
  <template v-if="reading?.grades.length">
    <label class="row">
      Scale of the grades
      <select
        :value="choices.scale ?? reading.scale"
        @change="emit('choose', { scale: valueOf($event) as Scale, grades: undefined })"
      >
        <option v-for="(label, scale) in SCALES" :key="scale" :value="scale">{{ label }}</option>
      </select>
      <span v-if="reading.scale === 'messidor'" class="quiet">
        Messidor's 2 and 3 each span several ICDR grades. Choose what they count as.
      </span>
    </label>
    <div v-if="needsGrades" class="row wrap">
      <label v-for="{ value, verdict } in reading.grades" :key="value" class="row grade">
        “{{ value }}” counts as
        <select :value="verdict ?? ''" @change="countAs(value, $event)">
          <option value="">nothing: leave out</option>
          <option v-for="each in VERDICTS" :key="each" :value="each">{{ verdictName(each) }}</option>
        </select>
      </label>
    </div>
  </template>
</template>

<style scoped>
.grade {
  margin-right: 12px;
}
</style>
