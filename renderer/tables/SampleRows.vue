<script setup lang="ts">
import { COLUMN_KEYS, COLUMN_LABELS, type Column } from '../../shared/columns.ts';
import type { Layout } from '../../shared/tables.ts';
import { asUnderstood, type Labels, type Reading } from './wording.ts';

const props = defineProps<{ reading: Reading; layout: Layout; understood: (Labels | null)[] }>();
const emit = defineEmits<{ layout: [Layout] }>();

/** A column can be under one header only, so it moves there. */
function assign(at: number, { target }: Event): void {
  const column = ((target as HTMLSelectElement).value || null) as Column | null;
  emit('layout', props.layout.map((other) => (other === column ? null : other)).with(at, column));
}
</script>

<template>
  <p v-if="reading.headers.length > 6" class="quiet small">
    The table has {{ reading.headers.length }} columns. Scroll sideways to check them all.
  </p>
  <div class="sample" tabindex="0" role="group" aria-label="The first rows">
    <table>
      <tr>
        <td class="quiet">Use as</td>
        <td v-for="(header, at) in reading.headers" :key="at">
          <select
            :value="layout[at] ?? ''"
            :aria-label="`Use “${header}” as`"
            :class="{ quiet: !layout[at] }"
            @change="assign(at, $event)"
          >
            <option value="">Not used</option>
            <option v-for="column in COLUMN_KEYS" :key="column" :value="column">
              {{ COLUMN_LABELS[column] }}
            </option>
          </select>
        </td>
      </tr>
      <tr>
        <th scope="col">Line</th>
        <th v-for="(header, at) in reading.headers" :key="at" scope="col" class="clip">{{ header }}</th>
      </tr>
      <tr v-for="({ line, cells }, row) in reading.sample" :key="line">
        <th scope="row" class="clip" :class="{ caution: !reading.fault && !understood[row] }">
          {{ line }}{{ reading.fault || understood[row] ? '' : ', left out' }}
        </th>
        <td
          v-for="(cell, at) in cells"
          :key="at"
          class="clip"
          :class="{ quiet: !reading.layout[at] || !understood[row] }"
          :title="cell"
        >
          {{ asUnderstood(cell, reading.layout[at], understood[row]) }}
        </td>
      </tr>
    </table>
  </div>
</template>

<style scoped>
.sample {
  overflow-x: auto;
  padding: 3px;
  scrollbar-width: auto;
  scrollbar-color: var(--edge) var(--raised);
}
.clip {
  max-width: 220px;
}
tr + tr + tr {
  border-top: 1px solid var(--line);
}
</style>
