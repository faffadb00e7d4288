<script setup lang="ts">
import { useBase64, useFileDialog } from '@vueuse/core';
import { computed, reactive, watch } from 'vue';
import { byKey } from '../../shared/layers.ts';
import {
  BLANKS,
  LETTER_TEXTS,
  LONGEST_TEXT,
  RECIPIENTS,
  TEXT_KEYS,
  type Stationery,
} from '../../shared/letters/texts.ts';
import { bytesOf } from '../engine/base64.ts';
import { api } from '../engine/client.ts';
import BlobImage from '../parts/BlobImage.vue';
import FormDialog from '../parts/FormDialog.vue';
import { useDialogs } from '../stores/dialogs.ts';

const PARTS = {
  patient: "The patient's letter",
  eyes: "What the patient's letter says of each eye",
  doctors: 'The letters to doctors',
};
const FILLED_IN = Object.entries(BLANKS)
  .map(([name, meaning]) => `{${name}}, ${meaning}`)
  .join('; ');

const props = defineProps<{ stationery: Stationery }>();
const edited = reactive({ ...props.stationery, recipients: [...props.stationery.recipients] });
const texts = reactive(byKey(TEXT_KEYS, (key) => props.stationery.texts[key] ?? LETTER_TEXTS[key].text));
const logo = computed(() => edited.logo && new Blob([bytesOf(edited.logo)]));
const picker = useFileDialog({ accept: 'image/png,image/jpeg', multiple: false, reset: true });
watch(picker.files, async (files) => {
  if (files?.length) edited.logo = await useBase64(files[0], { dataUrl: false }).execute();
});

async function save(): Promise<void> {
  // Only the changed texts are kept, so that the others follow Redfree's.
  const changed = TEXT_KEYS.filter((key) => texts[key] !== LETTER_TEXTS[key].text);
  if (!(await useDialogs().ensureName())) throw new Error('Enter your name first.');
  await api.letters.setStationery.mutate({ ...edited, texts: byKey(changed, (key) => texts[key]) });
}
</script>

<template>
  <FormDialog title="Letterhead and texts" action="Save" :send="save" wide>
    <label class="field"
      >Letterhead: the clinic's name, then its address and telephone number
      <textarea v-model="edited.letterhead" rows="3" maxlength="500" />
    </label>
    <div class="row">
      <BlobImage v-if="logo" :blob="logo" alt="The logo" class="logo" />
      <button type="button" @click="picker.open()">Choose a logo</button>
      <button v-if="logo" type="button" @click="edited.logo = ''">Remove it</button>
      <label class="row grow end"
        >Paper
        <select v-model="edited.paper">
          <option value="A4">A4</option>
          <option value="LETTER">US Letter</option>
        </select>
      </label>
    </div>
    <div class="row" role="group" aria-label="A batch writes to">
      A batch writes to the
      <label v-for="(name, recipient) in RECIPIENTS" :key="recipient" class="row"
        ><input v-model="edited.recipients" type="checkbox" :value="recipient" />
        {{ name.toLowerCase() }}</label
      >
    </div>
    <details v-for="(title, part) in PARTS" :key="part">
      <summary>{{ title }}</summary>
      <div class="stack">
        <div v-for="key in TEXT_KEYS.filter((each) => LETTER_TEXTS[each].part === part)" :key class="field">
          <p class="row small">
            <label :for="key" class="grow quiet">{{ LETTER_TEXTS[key].label }}</label>
            <button
              v-if="texts[key] !== LETTER_TEXTS[key].text"
              type="button"
              class="link"
              @click="texts[key] = LETTER_TEXTS[key].text"
            >
              Use Redfree's text
            </button>
          </p>
          <textarea :id="key" v-model="texts[key]" dir="auto" :maxlength="LONGEST_TEXT" />
        </div>
      </div>
    </details>
    <p class="quiet small">Redfree fills in {{ FILLED_IN }}.</p>
  </FormDialog>
</template>

<style scoped>
.logo {
  max-width: 10rem;
  max-height: 3.5rem;
  background: #fff;
}
details textarea {
  field-sizing: content;
}
</style>
