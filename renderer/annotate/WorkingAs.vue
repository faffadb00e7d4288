<script setup lang="ts">
import { computed } from 'vue';
import { api, type Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useEditor } from '../stores/editor.ts';
import { useSession } from '../stores/session.ts';

const props = defineProps<{ entry: Entry }>();
const [session, editor] = [useSession(), useEditor()];
const blank = computed(() => session.state?.blankStart ?? false);
const people = computed(
  () =>
    new Set(props.entry.layers.filter(({ role }) => role !== 'consensus').map(({ annotator }) => annotator))
      .size,
);
const toggleBlank = (): Promise<void> => api.setBlankStart.mutate(!blank.value);

useKeys('Layers', [
  { keys: ['Shift+B'], label: 'Blank start', run: toggleBlank },
  {
    keys: ['Shift+C'],
    label: 'My layers, or the consensus',
    run: () => (editor.role = editor.role === 'consensus' ? 'annotator' : 'consensus'),
  },
]);
</script>

<template>
  <section aria-label="Working on">
    <div class="row">
      <button class="grow" :aria-pressed="editor.role === 'annotator'" @click="editor.role = 'annotator'">
        My layers
      </button>
      <button class="grow" :aria-pressed="editor.role === 'consensus'" @click="editor.role = 'consensus'">
        Consensus{{ people > 1 ? ` of ${people}` : '' }}
      </button>
    </div>
    <label class="row small"
      ><input type="checkbox" :checked="blank" @change="toggleBlank" /> Blank start: hide all that the model
      says</label
    >
  </section>
</template>
