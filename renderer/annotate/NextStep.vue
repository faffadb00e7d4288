<script setup lang="ts">
import { computed } from 'vue';
import { nextStep } from '../../shared/annotation/layerStatus.ts';
import { sameMask } from '../../shared/masks/mask.ts';
import type { Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { approveAgain } from './approval.ts';
import type { PhotoEditor } from './photoEditor.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';

const props = defineProps<{ editor: PhotoEditor; entry: Entry }>();
const emit = defineEmits<{ differences: [] }>();
const choices = useEditorChoices();
// The list's own record of the layers, so that the editor can never say something else.
const next = computed(() => nextStep(props.entry.layers, choices.layer, props.editor.work.editing));
const differs = computed(() => {
  const { editor } = props;
  const { mask } = editor.sheet.layers[choices.layer];
  return !editor.inConsensus && editor.others(choices.layer).some((other) => !sameMask(other.mask, mask));
});
const again = (): void => approveAgain(props.editor, choices.layer);

useKeys('Layers', [
  {
    keys: ['Shift+Q'],
    label: "Differences from others' masks",
    run: () => emit('differences'),
    when: () => differs.value,
  },
  {
    keys: ['Shift+K'],
    label: 'Keep the mask and approve it again',
    run: again,
    when: () => next.value.remedy === 'approveAgain',
  },
]);
</script>

<template>
  <div class="stack next" role="group" aria-label="Next step" @click.capture="dropRepeatedClick">
    <p class="small" :class="next.remedy ? 'caution' : 'quiet'">{{ next.text }}</p>
    <div v-if="differs || next.remedy" class="row wrap">
      <button v-if="differs" class="small grow" title="Shift+Q" @click="emit('differences')">
        See the differences
      </button>
      <button v-if="next.remedy === 'approveAgain'" class="small grow" title="Shift+K" @click="again">
        Approve again
      </button>
      <button
        v-if="next.remedy === 'consensus'"
        class="small grow"
        title="Shift+C"
        @click="choices.role = 'consensus'"
      >
        Open the consensus
      </button>
    </div>
  </div>
</template>

<style scoped>
.next,
.row {
  gap: 4px;
}
button {
  padding-inline: 4px;
}
</style>
