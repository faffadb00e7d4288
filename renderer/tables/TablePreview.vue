<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { TableChoices } from '../../shared/tables.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import type { ChosenTable, ImportSource } from '../stores/intake.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import ReadingChoices from './ReadingChoices.vue';
import SampleRows from './SampleRows.vue';

const props = defineProps<{ source: ImportSource; names: string[] }>();
const emit = defineEmits<{ answer: [tables: ChosenTable[] | null] }>();

const tables = shallowRef<ChosenTable[]>(props.names.map((name) => ({ name, headers: [], choices: {} })));
const at = ref(0);
const choices = computed(() => tables.value[at.value].choices);
const {
  value: preview,
  failure,
  loading: busy,
} = useLoaded(
  () => [at.value, choices.value],
  () =>
    api.tables.preview.mutate({ source: props.source, name: props.names[at.value], choices: choices.value }),
  { keep: true },
);
const isLast = computed(() => at.value === props.names.length - 1);
const unused = computed(() => choices.value.skip === true || Boolean(preview.value?.fault));
const count = (rows: number): string => counted(rows, 'row');

function update(change: Partial<ChosenTable>): void {
  tables.value = tables.value.with(at.value, { ...tables.value[at.value], ...change });
}

const choose = (change: TableChoices): void => update({ choices: { ...choices.value, ...change } });

watch(at, () => (preview.value = undefined));
watch(failure, (cause) => cause && (preview.value = undefined));
watch(preview, (answer) => answer && update({ headers: answer.reading?.headers ?? [] }));

function next(): void {
  if (isLast.value) emit('answer', tables.value);
  else at.value++;
}
</script>

<template>
  <ModalDialog title="Check the table before it is imported" @close="emit('answer', null)">
    <div class="row">
      <strong class="grow clip">{{ names[at] }}</strong>
      <span v-if="names.length > 1" class="quiet">Table {{ at + 1 }} of {{ names.length }}</span>
    </div>
    <div class="stack body" :aria-busy="busy">
      <p v-if="!preview" :class="failure ? 'caution' : 'quiet'">{{ failure || 'Reading the table…' }}</p>
      <template v-else>
        <SampleRows
          v-if="preview.reading"
          :reading="preview.reading"
          :layout="choices.layout ?? preview.reading.layout"
          :understood="preview.understood"
          @layout="choose({ layout: $event })"
        />
        <ReadingChoices :name="names[at]" :reading="preview.reading" :choices="choices" @choose="choose" />
        <p v-if="preview.fault" class="caution" role="alert">{{ preview.fault }}</p>
        <p v-for="header in preview.reading?.unreadGrades" :key="header" class="caution">
          “{{ header }}” looks like grades, but is not used. To store them, choose Grade in the menu above it.
        </p>
        <p v-if="!preview.fault" role="status">
          {{ count(preview.rows - preview.leftOutCount) }} will be imported.
          <span v-if="preview.leftOutCount" class="caution"
            >{{ count(preview.leftOutCount) }} will be left out:</span
          >
        </p>
        <div
          v-if="preview.leftOut.length"
          class="left-out"
          tabindex="0"
          role="group"
          aria-label="Rows left out"
        >
          <table>
            <tr v-for="{ where, reason } in preview.leftOut" :key="where">
              <th scope="row">{{ where }}</th>
              <td>{{ reason }}</td>
            </tr>
          </table>
        </div>
      </template>
    </div>
    <div class="row">
      <label class="row grow">
        <input type="checkbox" :checked="choices.skip" @change="choose({ skip: !choices.skip })" />
        Leave this table out
      </label>
      <button @click="emit('answer', null)">Cancel the import</button>
      <button v-if="at > 0" @click="at--">Back</button>
      <button v-if="names.length - at > 2" :disabled="busy" @click="emit('answer', tables)">
        Import without checking the rest
      </button>
      <button class="primary" autofocus :aria-disabled="busy" @click="busy || next()">
        {{ !isLast ? 'Next table' : unused ? 'Import without this table' : 'Import' }}
      </button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.body {
  width: min(80rem, 86vw);
  gap: 12px;
}
.left-out {
  max-height: 150px;
  overflow-y: auto;
}
th {
  white-space: nowrap;
}
[aria-disabled='true'] {
  opacity: 0.5;
}
</style>
