<script setup lang="ts">
import { Redo2, Undo2 } from '@lucide/vue';
import { computed } from 'vue';
import { erase, inTurn, reclassify } from '../../shared/annotation/sheet.ts';
import { TOOL_NAMES, TOOLS } from '../canvas/tools/index.ts';
import type { Tool } from '../canvas/tools/tool.ts';
import IconButton from '../parts/IconButton.vue';
import { useKeys, type Shortcut } from '../parts/keys.ts';
import { useDisplay } from '../stores/display.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useLayers } from '../stores/layers.ts';
import type { PhotoEditor } from './photoEditor.ts';

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor | undefined; tool: Tool | undefined }>();
const emit = defineEmits<{ key: [] }>();
const choices = useEditorChoices();
const display = useDisplay();
const busy = (): boolean => props.tool?.busy() ?? false;
const selection = computed(() => props.editor?.selection ?? []);
// The sheet changes whenever the undo steps do.
const steps = computed(() => {
  const draft = props.editor?.sheet && props.editor.work.draft;
  return { undo: draft?.nextUndo?.action, redo: draft?.nextRedo?.action };
});

function rewind(direction: 'undo' | 'redo'): void {
  if (busy()) props.tool?.cancel();
  else props.editor?.rewind(direction);
}

function escape(): void {
  props.tool?.cancel();
  const { editor } = props;
  if (editor) editor.selection = [];
}

function chooseLayer(index: number): void {
  const to = layerSet.keyed[index].layer;
  const moves = selection.value
    .filter(({ layer }) => layer !== to)
    .map(({ layer, mask }) => reclassify(layer, to, mask));
  if (moves.length > 0) props.editor?.commit(`Moved to ${to}`, inTurn(...moves));
  else {
    choices.layer = to;
    display.visible[to] = true;
  }
}

const deleteSelection = (): unknown =>
  props.editor?.commit('Deleted', inTurn(...selection.value.map(({ layer, mask }) => erase(layer, mask))));

const shortcuts: Shortcut[] = [
  ...TOOL_NAMES.map((name) => ({
    keys: [TOOLS[name].key],
    label: `${name} tool`,
    run: () => (choices.tool = name),
  })),
  {
    keys: layerSet.keyed.map(({ key }) => key),
    label: 'Choose the layer, or move the selection to it',
    each: layerSet.keyed.map(({ layer }) => `Work on ${layerSet.lowerName(layer)}`),
    run: chooseLayer,
  },
  { keys: ['Delete', 'Backspace'], label: 'Delete the selection', run: deleteSelection },
  { keys: ['Enter'], label: 'Close the polygon', run: () => props.tool?.finish?.(), when: busy },
  { keys: ['Backspace'], label: 'Take back a corner', run: () => props.tool?.back?.(), when: busy },
  {
    keys: ['Escape'],
    label: 'Cancel the gesture',
    run: escape,
    when: () => busy() || selection.value.length > 0,
  },
  { keys: ['Ctrl+Z'], label: 'Undo', run: () => rewind('undo'), repeats: true },
  { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], label: 'Redo', run: () => rewind('redo'), repeats: true },
];
useKeys(
  'Tools',
  shortcuts.map((shortcut) => ({
    ...shortcut,
    // A gesture or a selection comes before a review's use of the same keys.
    urgent: () => busy() || selection.value.length > 0,
    run(index) {
      shortcut.run(index);
      emit('key');
    },
  })),
);
</script>

<template>
  <div class="row strip" role="toolbar" aria-label="Tools">
    <IconButton
      v-for="name in TOOL_NAMES"
      :key="name"
      class="small"
      :icon="TOOLS[name].icon"
      :label="name"
      :shortcut="TOOLS[name].key"
      :aria-pressed="choices.tool === name"
      @click="choices.tool = name"
    >
      <span class="name">{{ name }}</span>
    </IconButton>
    <span class="grow" />
    <IconButton
      class="small"
      :icon="Undo2"
      label="Undo"
      :tip="`Undo: ${steps.undo}`"
      shortcut="Ctrl+Z"
      :disabled="!steps.undo"
      @click="rewind('undo')"
    />
    <IconButton
      class="small"
      :icon="Redo2"
      label="Redo"
      :tip="`Redo: ${steps.redo}`"
      shortcut="Ctrl+Y"
      :disabled="!steps.redo"
      @click="rewind('redo')"
    />
  </div>
</template>

<style scoped>
.strip {
  gap: 1px;
  padding: 0 6px 6px;
}
@container (max-width: 55rem) {
  .name {
    display: none;
  }
}
</style>
