<script setup lang="ts">
import { ref } from 'vue';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { useDrafts } from '../stores/drafts.ts';
import { useWorklist } from '../stores/worklist.ts';
import { FORMATS } from './exportFormats.ts';

const props = defineProps<{
  initial: keyof typeof FORMATS;
  /** The visit or photo on screen. */ open?: { title: string; photoIds: number[] };
}>();
const emit = defineEmits<{ close: [] }>();
const [worklist, dialogs, drafts] = [useWorklist(), useDialogs(), useDrafts()];
const format = ref(props.initial);
const scope = ref(worklist.ticked.size > 0 && props.initial !== 'reports' ? 'ticked' : 'all');
/** Fixed now, so that what is exported is what the menu names. */
const chosen = props.open;
const partial = ref(false);

async function start(): Promise<void> {
  if (drafts.unsaved.length > 0)
    throw new Error('Some edits are not saved yet, and the export would lack them.');
  const photoIds =
    scope.value === 'all' ? undefined : scope.value === 'ticked' ? [...worklist.ticked] : chosen?.photoIds;
  const parent = await dialogs.chooseFolder('Where the export goes');
  if (parent === null) return;
  await api.project.export.mutate({ format: format.value, parent, partial: partial.value, photoIds });
  emit('close');
}
</script>

<template>
  <ModalDialog title="Export" @close="emit('close')">
    <form class="stack" @submit.prevent="start">
      <label v-for="([name, hint], key) in FORMATS" :key class="row">
        <input v-model="format" type="radio" name="format" :value="key" />
        <strong>{{ name }}</strong> <span class="quiet">{{ hint }}</span>
      </label>
      <label class="row">
        Photos
        <select v-model="scope">
          <option value="all">All {{ worklist.counts.all }}</option>
          <option v-if="chosen" value="open">The one that is open: {{ chosen.title }}</option>
          <option value="ticked" :disabled="!worklist.ticked.size">
            The {{ worklist.ticked.size }} ticked
          </option>
        </select>
        <span class="quiet">Ctrl-click or Shift-click photos in the list to tick them.</span>
      </label>
      <label v-if="['idrid', 'coco', 'overlays'].includes(format)" class="row">
        <input v-model="partial" type="checkbox" /> Also the approved layers of photos that are not fully
        approved, kept apart
      </label>
      <p v-if="format !== 'deidentified'" class="quiet">This export may identify patients.</p>
      <div class="row end">
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary">Choose a folder and export</button>
      </div>
    </form>
  </ModalDialog>
</template>
