<script setup lang="ts">
import { computed, ref } from 'vue';
import { ownerOf } from '../../shared/annotation/owner.ts';
import { approve, inTurn, withdrawApproval } from '../../shared/annotation/sheet.ts';
import { basisFor } from '../../shared/decisions/masks.ts';
import {
  byKey,
  IDRID_LAYERS,
  isLesion,
  LAYER_COLOURS,
  LAYER_NAMES,
  LAYERS,
  LESIONS,
  type Layer,
} from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import type { Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import OpacitySlider from '../canvas/OpacitySlider.vue';
import ToggleIcon from '../parts/ToggleIcon.vue';
import { useDisplay } from '../stores/display.ts';
import { useEditor } from '../stores/editor.ts';
import type { Desk } from './desk.ts';
import LayerHistory from './LayerHistory.vue';
import { openDisputes } from './openDisputes.ts';
import ThresholdSlider from './ThresholdSlider.vue';

const props = defineProps<{ desk: Desk; entry: Entry }>();
const [editor, display] = [useEditor(), useDisplay()];
const showHistory = ref(false);
const layers = computed(() => props.desk.sheet.layers);
const active = computed(() => layers.value[editor.layer]);
// One for each layer, so that an edit recounts only its own.
const counts = byKey(LESIONS, (layer) => {
  const mask = computed(() => layers.value[layer].mask);
  return computed(() => components(mask.value, props.desk.size.width).length);
});

function basisOf(layer: Layer): string[] {
  const { work, layers: shown } = props.desk.opened;
  return basisFor({ layer, ...ownerOf(work.editing, layer, shown) }, shown);
}

function setApproved(chosen: readonly Layer[], approved: boolean): void {
  const { desk } = props;
  const changing = chosen.filter((layer) => layers.value[layer].approved !== approved);
  const disputed = approved && changing.find((layer) => openDisputes(desk, layer).length > 0);
  if (disputed) {
    desk.say(`${LAYER_NAMES[disputed]}: settle the differences first.`);
    return;
  }
  if (
    !desk.commit(
      approved ? 'Approved' : 'Approval withdrawn',
      inTurn(
        ...changing.map((layer) => (approved ? approve(layer, basisOf(layer)) : withdrawApproval(layer))),
      ),
    )
  )
    return;
  const empty = changing
    .filter((layer) => layers.value[layer].mask.length === 0)
    .map((layer) => LAYER_NAMES[layer].toLowerCase());
  if (approved && empty.length > 0) desk.say(`Approved as "none here": ${empty.join(', ')}.`);
}

const toggleApproval = (layer: Layer): void => setApproved([layer], !layers.value[layer].approved);

function activate(layer: Layer): void {
  editor.layer = layer;
  display.visible[layer] = true;
}

useKeys('Layers', [
  { keys: ['A'], label: 'Approve the active layer', run: () => toggleApproval(editor.layer) },
  {
    keys: ['Shift+A'],
    label: 'Approve the lesions and the disc',
    run: () => setApproved(IDRID_LAYERS, true),
  },
  {
    keys: ['K'],
    label: 'Lock the active layer',
    run: () => (editor.locked[editor.layer] = !editor.locked[editor.layer]),
  },
  {
    keys: ['T'],
    label: 'Fill or outline',
    run: () => (display.outlined[editor.layer] = !display.outlined[editor.layer]),
  },
  { keys: ['Shift+H'], label: "The layer's history", run: () => (showHistory.value = true) },
]);
</script>

<template>
  <section aria-label="Layers">
    <ul>
      <li v-for="(layer, i) in LAYERS" :key="layer" class="row" :class="{ active: layer === editor.layer }">
        <button
          class="plain row grow name"
          :aria-current="layer === editor.layer"
          :title="`Key ${i + 1}`"
          @click="activate(layer)"
        >
          <span class="swatch" :style="{ background: LAYER_COLOURS[layer] }" />
          <span class="grow clip">{{ LAYER_NAMES[layer] }}</span>
          <span v-if="isLesion(layer)" class="quiet">{{ counts[layer].value }}</span>
        </button>
        <ToggleIcon v-model="display.visible[layer]" icon="eye" :label="`Show ${layer}`" />
        <ToggleIcon v-model="display.outlined[layer]" icon="ring" :label="`Outline ${layer}`" />
        <ToggleIcon v-model="editor.locked[layer]" icon="lock" :label="`Lock ${layer}`" />
        <ToggleIcon
          :model-value="layers[layer].approved"
          icon="tick"
          :label="`Approve ${layer}`"
          @update:model-value="toggleApproval(layer)"
        />
      </li>
    </ul>
    <OpacitySlider />
    <ThresholdSlider :desk />
    <div class="row">
      <button class="grow" :aria-pressed="active.approved" @click="toggleApproval(editor.layer)">
        {{ active.approved ? 'Approved' : 'Approve' }} {{ editor.layer
        }}{{ active.mask.length ? '' : ': none here' }} <kbd>A</kbd>
      </button>
      <button @click="showHistory = true">History</button>
    </div>
    <LayerHistory v-if="showHistory" :desk :entry @close="showHistory = false" />
  </section>
</template>

<style scoped>
ul {
  margin: 0 -8px;
}
li {
  gap: 0;
  border-radius: 5px;
}
.active {
  background: var(--raised);
  box-shadow: inset 3px 0 var(--accent);
}
.name {
  gap: 6px;
  padding: 3px 4px 3px 8px;
  text-align: left;
  font-size: 13px;
}
</style>
