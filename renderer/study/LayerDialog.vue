<script setup lang="ts">
import { reactive } from 'vue';
import { OFFERED_LAYERS, OWN_KEYS, SPARE_COLOURS, type OwnLayer } from '../../shared/ownLayers.ts';
import { api } from '../engine/client.ts';
import FormDialog from '../parts/FormDialog.vue';

const props = defineProps<{ layer?: OwnLayer; own: OwnLayer[] }>();
const emit = defineEmits<{ close: [] }>();
const keys = OWN_KEYS.filter(
  (key) => key === props.layer?.key || props.own.every((each) => each.key !== key),
);
const offered = OFFERED_LAYERS.filter(({ code }) => props.own.every((each) => each.code !== code));
const form = reactive<Omit<OwnLayer, 'code'>>({
  name: '',
  colour: SPARE_COLOURS[props.own.length % SPARE_COLOURS.length],
  key: keys.at(0) ?? null,
  kind: 'lesion',
  ...props.layer,
});
const send = (): Promise<unknown> =>
  props.layer
    ? api.study.changeLayer.mutate({ ...form, code: props.layer.code })
    : api.study.addLayer.mutate(form);
</script>

<template>
  <FormDialog
    :title="layer ? 'Edit the layer' : 'Add a layer'"
    :action="layer ? 'Save' : 'Add it'"
    :send
    @close="emit('close')"
  >
    <label class="row"
      >Name <input v-model="form.name" class="grow" type="text" maxlength="40" autofocus
    /></label>
    <div v-if="!layer" class="row wrap" role="group" aria-label="Usual layers">
      <button
        v-for="each in offered"
        :key="each.code"
        type="button"
        class="small"
        :aria-pressed="form.name === each.name"
        @click="Object.assign(form, each)"
      >
        <span class="swatch" :style="{ background: each.colour }" /> {{ each.name }}
      </button>
    </div>
    <div class="row wrap">
      <label class="row">Colour <input v-model="form.colour" type="color" /></label>
      <label class="row">
        Key
        <select v-model="form.key">
          <option v-for="key in keys" :key>{{ key }}</option>
          <option :value="null">None</option>
        </select>
      </label>
      <label v-if="!layer" class="row">
        It marks
        <select v-model="form.kind">
          <option value="lesion">lesions, which are counted</option>
          <option value="region">one region, like the disc</option>
        </select>
      </label>
    </div>
  </FormDialog>
</template>
