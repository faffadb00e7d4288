<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import { FORMATS_WITH, isDeidentified, type ExportFormat } from '../../shared/exports.ts';
import { api, type Answers } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { useDrafts } from '../stores/drafts.ts';
import { useWorklist } from '../stores/worklist.ts';
import DeidentifiedSheet from './DeidentifiedSheet.vue';
import { FORMAT_GROUPS } from './exportFormats.ts';

const props = defineProps<{
  initial: ExportFormat;
  /** The visit or photo on screen. */ open?: { title: string; photoIds: number[] };
}>();
const emit = defineEmits<{ close: [] }>();
const worklist = useWorklist();
const dialogs = useDialogs();
const drafts = useDrafts();
const format = ref(props.initial);
const scope = ref(worklist.ticked.size > 0 && props.initial !== 'reports' ? 'ticked' : 'all');
/** Fixed now, so that what is exported is what the menu names. */
const chosen = props.open;
const ticked = ref({ partial: false, deidentify: false, keepMetadata: false });
const offers = (choice: keyof typeof FORMATS_WITH): boolean => FORMATS_WITH[choice].includes(format.value);
const choices = computed(() => {
  const deidentify = offers('deidentify') && ticked.value.deidentify;
  const keepMetadata = offers('keepMetadata') && ticked.value.keepMetadata && !deidentify;
  return { format: format.value, partial: ticked.value.partial, deidentify, keepMetadata };
});
const sheet = shallowRef<Answers['project']['contactSheet']>();
const photoIds = computed(() =>
  scope.value === 'all' ? undefined : scope.value === 'ticked' ? [...worklist.ticked] : chosen?.photoIds,
);

async function start(passedIds?: number[]): Promise<void> {
  if (drafts.unsaved.length > 0)
    throw new Error('Some edits are not saved yet, and the export would lack them.');
  const parent = await dialogs.chooseFolder('Where the export goes');
  if (parent === null) return;
  await api.project.export.mutate({ ...choices.value, parent, photoIds: photoIds.value, passedIds });
  emit('close');
}

async function next(): Promise<void> {
  if (!isDeidentified(choices.value)) return start();
  sheet.value = await api.project.contactSheet.query({ ...choices.value, photoIds: photoIds.value });
}
</script>

<template>
  <ModalDialog title="Export" @close="emit('close')">
    <DeidentifiedSheet v-if="sheet" :photos="sheet" @back="sheet = undefined" @export="start" />
    <form v-else class="stack" @submit.prevent="next">
      <div class="formats">
        <fieldset v-for="(formats, group) in FORMAT_GROUPS" :key="group" class="stack">
          <legend class="quiet">{{ group }}</legend>
          <label v-for="[key, name, holds] in formats" :key class="option">
            <input v-model="format" type="radio" name="format" :value="key" :autofocus="key === initial" />
            <span
              ><strong>{{ name }}</strong
              ><br /><span class="quiet">{{ holds }}</span></span
            >
          </label>
        </fieldset>
      </div>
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
      <label v-if="offers('partial')" class="row">
        <input v-model="ticked.partial" type="checkbox" /> Include unfinished photos: their approved layers go
        in a separate folder
      </label>
      <label v-if="offers('deidentify')" class="row">
        <input v-model="ticked.deidentify" type="checkbox" /> De-identify: replace names with codes, and black
        out all but the retina
      </label>
      <label v-if="offers('keepMetadata') && !choices.deidentify" class="row">
        <input v-model="ticked.keepMetadata" type="checkbox" /> Keep the EXIF and DICOM tags, which can hold
        names, dates and places
      </label>
      <p v-if="!isDeidentified(choices)" class="quiet">This export may identify patients.</p>
      <div class="row end">
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary">
          {{ isDeidentified(choices) ? 'Check the photos' : 'Choose a folder and export' }}
        </button>
      </div>
    </form>
  </ModalDialog>
</template>

<style scoped>
.formats {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 16px;
  margin-bottom: 6px;
}
legend {
  margin-bottom: 6px;
}
select {
  max-width: 24rem;
}
</style>
