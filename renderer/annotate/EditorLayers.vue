<script setup lang="ts">
import { CircleCheck, CircleDashed, Eye, History, Lock } from '@lucide/vue';
import { computed, ref } from 'vue';
import { layerStatus } from '../../shared/annotation/layerStatus.ts';
import { byKey, IDRID_LAYERS, type Layer } from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import type { Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import OpacitySlider from '../canvas/OpacitySlider.vue';
import IconButton from '../parts/IconButton.vue';
import ToggleIcon from '../parts/ToggleIcon.vue';
import { stateTone } from '../project/wording.ts';
import { useDisplay } from '../stores/display.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useNavigation } from '../stores/navigation.ts';
import { approveLayers, toggleApproval } from './approval.ts';
import LayerHistory from './LayerHistory.vue';
import NextStep from './NextStep.vue';
import type { PhotoEditor } from './photoEditor.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLayers } from '../stores/layers.ts';
import { useSession } from '../stores/session.ts';
import ThresholdSlider from './ThresholdSlider.vue';

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor; entry: Entry }>();
const emit = defineEmits<{ differences: [] }>();
const choices = useEditorChoices();
const display = useDisplay();
const showHistory = ref(false);
const layers = computed(() => props.editor.sheet.layers);
const active = computed(() => layers.value[choices.layer]);
// One for each layer, so that an edit recounts only its own.
const counts = byKey(layerSet.lesions, (layer) => {
  const mask = computed(() => layers.value[layer].mask);
  return computed(() => components(mask.value, props.editor.size.width).length);
});

const statuses = computed(() => byKey(layerSet.codes, (layer) => layerStatus(props.entry.layers, layer)));

const session = useSession();
const required = computed(() => session.project?.design.layers ?? IDRID_LAYERS);
const approveAll = computed(() =>
  required.value.join() === IDRID_LAYERS.join() ? 'Approve lesions and disc' : "Approve the study's layers",
);
const finished = computed(() =>
  [...IDRID_LAYERS, ...required.value].every((layer) => statuses.value[layer].state === 'final'),
);
const navigation = useNavigation();

function activate(layer: Layer): void {
  choices.layer = layer;
  display.visible[layer] = true;
}

useKeys('Layers', [
  { keys: ['A'], label: 'Approve the active layer', run: () => toggleApproval(props.editor, choices.layer) },
  {
    keys: ['Shift+A'],
    label: "Approve the lesions and the disc, or the study's layers",
    run: () => approveLayers(props.editor, required.value),
  },
  {
    keys: ['K'],
    label: 'Lock the active layer',
    run: () => (choices.locked[choices.layer] = !choices.locked[choices.layer]),
  },
  {
    keys: ['T'],
    label: 'Fill or outline the active layer',
    run: () => (display.outlined[choices.layer] = !display.outlined[choices.layer]),
  },
  { keys: ['Shift+H'], label: "Show the layer's history", run: () => (showHistory.value = true) },
]);
</script>

<template>
  <section aria-label="Layers">
    <ul>
      <li
        v-for="layer in layerSet.codes"
        :key="layer"
        class="row wrap"
        :class="{ active: layer === choices.layer }"
      >
        <button
          class="plain row grow name"
          :aria-current="layer === choices.layer"
          :title="layerSet.table[layer].key ? `Key ${layerSet.table[layer].key}` : undefined"
          @click="activate(layer)"
        >
          <span class="swatch" :style="{ background: layerSet.table[layer].colour }" />
          <span class="grow clip">{{ layerSet.name(layer) }}</span>
          <span v-if="layerSet.lesions.includes(layer)" class="quiet">{{ counts[layer].value }}</span>
        </button>
        <ToggleIcon
          v-model="display.visible[layer]"
          :icon="Eye"
          :label="`Show ${layerSet.lowerName(layer)}`"
        />
        <ToggleIcon
          v-model="display.outlined[layer]"
          :icon="CircleDashed"
          :label="`Outline ${layerSet.lowerName(layer)}`"
        />
        <ToggleIcon
          v-model="choices.locked[layer]"
          :icon="Lock"
          :label="`Lock ${layerSet.lowerName(layer)}`"
        />
        <ToggleIcon
          :model-value="layers[layer].approved"
          :icon="CircleCheck"
          :label="`Approve ${layerSet.lowerName(layer)}`"
          @update:model-value="toggleApproval(editor, layer)"
        />
        <p
          v-if="statuses[layer].state !== 'none'"
          class="small state"
          :class="stateTone(statuses[layer].state)"
          :title="statuses[layer].passedOver.join('\n')"
        >
          {{ statuses[layer].summary }}
        </p>
      </li>
    </ul>
    <OpacitySlider />
    <ThresholdSlider :editor />
    <div class="row" @click.capture="dropRepeatedClick">
      <button class="grow" :aria-pressed="active.approved" @click="toggleApproval(editor, choices.layer)">
        {{ active.approved ? 'Approved' : 'Approve' }} {{ choices.layer
        }}{{ active.mask.length ? '' : ': none here' }} <kbd>A</kbd>
      </button>
      <IconButton
        :icon="History"
        label="History"
        tip="This layer's history"
        shortcut="Shift+H"
        @click="showHistory = true"
      />
    </div>
    <div class="stack" @click.capture="dropRepeatedClick">
      <button
        v-if="finished && session.allows('administer')"
        class="primary"
        @click="navigation.export('idrid')"
      >
        Finished: export the masks
      </button>
      <button v-else class="primary" @click="approveLayers(editor, required)">
        {{ approveAll }} <kbd>Shift+A</kbd>
      </button>
    </div>
    <NextStep :editor :entry @differences="emit('differences')" />
    <LayerHistory v-if="showHistory" :editor :entry @close="showHistory = false" />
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
.state {
  flex-basis: 100%;
  margin: -4px 0 1px 27px;
}
.name {
  gap: 6px;
  min-height: 1.9rem;
  padding: 0 4px 0 8px;
  font-weight: 400;
  text-align: left;
}
</style>
