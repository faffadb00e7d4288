<script setup lang="ts">
import { shallowRef } from 'vue';
import type { StudyDesign } from '../../shared/annotation/study.ts';
import type { Layer } from '../../shared/layers.ts';
import { MOST_OWN_LAYERS, type OwnLayer } from '../../shared/ownLayers.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useLayers } from '../stores/layers.ts';
import { useSession } from '../stores/session.ts';
import { changeDesign, untick } from './design.ts';
import LayerDialog from './LayerDialog.vue';

const props = defineProps<{ design: StudyDesign; own: OwnLayer[] }>();
const session = useSession();
const dialogs = useDialogs();
const layers = useLayers();
const editing = shallowRef<{ layer?: OwnLayer }>();

async function edit(code?: Layer): Promise<void> {
  if (await dialogs.ensureName()) editing.value = { layer: props.own.find((each) => each.code === code) };
}

async function remove(layer: Layer): Promise<void> {
  const reason = 'A layer can be removed only while nobody has worked on it.';
  if (
    (await dialogs.ensureName()) &&
    (await dialogs.confirm(`Remove ${layers.name(layer)}?`, [reason], 'Remove it'))
  )
    await api.study.removeLayer.mutate(layer);
}

function require(event: Event, layer: Layer): Promise<void> {
  const others = props.design.layers.filter((each) => each !== layer);
  return changeDesign(event, ({ checked }) => ({ layers: checked ? [...others, layer] : others }), untick);
}

useKeys('Study', [
  { keys: [], label: 'Add a layer', run: () => edit(), when: () => session.allows('administer') },
]);
</script>

<template>
  <section class="card" aria-label="Layers">
    <div class="row">
      <h3 class="grow">Layers</h3>
      <button v-if="session.allows('administer')" :disabled="own.length >= MOST_OWN_LAYERS" @click="edit()">
        Add a layer
      </button>
    </div>
    <table class="ruled">
      <tr>
        <th>Layer</th>
        <th>In files</th>
        <th>Key</th>
        <th colspan="2">To draw</th>
      </tr>
      <tr v-for="({ name, colour, key, network }, layer) in layers.table" :key="layer">
        <td><span class="swatch" :style="{ background: colour }" /> {{ name }}</td>
        <td>{{ layer }}</td>
        <td>
          <kbd v-if="key">{{ key }}</kbd>
        </td>
        <td>
          <input
            type="checkbox"
            :aria-label="`Annotators must draw: ${name}`"
            :checked="design.layers.includes(layer)"
            :disabled="!session.allows('administer')"
            @change="require($event, layer)"
          />
        </td>
        <td>
          <div v-if="network === 'layers' && session.allows('administer')" class="row end">
            <button class="link small" :aria-label="`Edit ${name}`" @click="edit(layer)">Edit</button>
            <button class="link small" :aria-label="`Remove ${name}`" @click="remove(layer)">Remove</button>
          </div>
        </td>
      </tr>
    </table>
    <p class="quiet small">An annotator has finished a photo when the ticked layers are approved.</p>
    <LayerDialog v-if="editing" :layer="editing.layer" :own @close="editing = undefined" />
  </section>
</template>
