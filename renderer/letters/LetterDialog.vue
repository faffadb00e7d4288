<script setup lang="ts">
import { Download, Printer } from '@lucide/vue';
import { useObjectUrl } from '@vueuse/core';
import { computed, ref } from 'vue';
import { RECIPIENTS, type Recipient } from '../../shared/letters/texts.ts';
import { bytesOf } from '../engine/base64.ts';
import { api } from '../engine/client.ts';
import BlobImage from '../parts/BlobImage.vue';
import ModalDialog from '../parts/ModalDialog.vue';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { dateAndTime } from '../project/wording.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useVisits } from '../stores/visits.ts';
import { pdfPages } from './pdfPages.ts';

const props = defineProps<{ visitId: number; patient: string; initial?: Recipient }>();
defineEmits<{ close: [] }>();
const visits = useVisits();
const dialogs = useDialogs();
/** Null is the report. */
const recipient = ref<Recipient | null>(props.initial ?? 'patient');
const { value: letters, reload } = useLoaded(
  () => visits.stamp,
  () => api.letters.ofVisit.query(props.visitId),
  { keep: true },
);
const letter = computed(() => letters.value?.find((each) => each.recipient === recipient.value));
const { value: shown, failure } = useLoaded(
  () => [recipient.value, letters.value?.map(({ digest }) => digest)],
  async () => {
    if (!letters.value) return undefined;
    const { pdf, digest } = await api.letters.pdf.query({
      visitId: props.visitId,
      recipient: recipient.value,
    });
    const bytes = bytesOf(pdf);
    return { digest, file: new Blob([bytes], { type: 'application/pdf' }), pages: await pdfPages(bytes) };
  },
);
const name = computed(() =>
  recipient.value ? `Letter to the ${RECIPIENTS[recipient.value].toLowerCase()}` : 'Report',
);
const address = useObjectUrl(() => shown.value?.file);

async function print(): Promise<void> {
  await api.letters.notePrinted.mutate(props.visitId);
  window.print();
}

async function save(): Promise<void> {
  await api.letters.notePrinted.mutate(props.visitId);
  Object.assign(document.createElement('a'), {
    href: address.value,
    download: `${props.patient}, ${name.value.toLowerCase()}.pdf`,
  }).click();
}

async function toggleSent(): Promise<void> {
  const { visitId } = props;
  const digest = shown.value?.digest;
  if (!letter.value || !digest) return;
  const { recipient, sent } = letter.value;
  if (!(await dialogs.ensureName())) return;
  if (sent) await api.letters.putBack.mutate({ sentAt: sent.sentAt, only: { visitId, recipient } });
  else await api.letters.markSent.mutate({ visitId, recipient, digest });
  await reload();
}
</script>

<template>
  <ModalDialog :title="`Letters: ${patient}`" @close="$emit('close')">
    <div class="row" role="group" aria-label="Document">
      <button
        v-for="each in letters"
        :key="each.recipient"
        :aria-pressed="recipient === each.recipient"
        @click="recipient = each.recipient"
      >
        {{ RECIPIENTS[each.recipient] }} <span v-if="each.sent" class="badge good">Sent</span>
      </button>
      <button :aria-pressed="recipient === null" @click="recipient = null">Report</button>
      <span class="grow" />
      <button :disabled="!shown" @click="save"><Download /> Save as PDF</button>
      <button class="primary" :disabled="!shown" @click="print"><Printer /> Print</button>
    </div>
    <div class="pages" tabindex="0" role="group" aria-label="Preview">
      <BlobImage v-for="(page, i) in shown?.pages" :key="i" :blob="page" :alt="`${name}, page ${i + 1}`" />
      <p v-if="!shown" class="centred" :class="failure ? 'caution' : 'quiet'">
        {{ failure ?? 'Writing it…' }}
      </p>
    </div>
    <div class="row" @click.capture="dropRepeatedClick">
      <button v-if="letter" :disabled="!shown" @click="toggleSent">
        {{ letter.sent ? 'Mark as not sent' : 'Mark as sent' }}
      </button>
      <p class="grow quiet small">
        <template v-if="letter?.sent"
          >Sent by {{ letter.sent.sentBy }}, {{ dateAndTime(letter.sent.sentAt) }}.</template
        >
        <template v-else-if="letter">Until it is marked, it stays in the next batch.</template>
      </p>
      <button autofocus @click="$emit('close')">Close</button>
    </div>
    <Teleport to="body">
      <div class="printout"><BlobImage v-for="(page, i) in shown?.pages" :key="i" :blob="page" alt="" /></div>
    </Teleport>
  </ModalDialog>
</template>

<style scoped>
.pages {
  width: 58rem;
  height: calc(100vh - 17rem);
  overflow-y: auto;
  background: var(--ground);
}
.pages img {
  display: block;
  width: 100%;
  margin-bottom: 8px;
}
</style>

<style>
.printout {
  display: none;
}
@page {
  margin: 0;
}
@media print {
  :root:has(.printout) {
    color-scheme: light;
    background: #fff;
  }
  :is(html, body):has(.printout) {
    height: auto;
    overflow: visible;
  }
  body:has(.printout) > #app {
    display: none;
  }
  .printout {
    display: block;
  }
  .printout img {
    display: block;
    width: 100%;
    /* Just under, or rounding would add a blank page. */
    height: 99.5vh;
    object-fit: contain;
    break-inside: avoid;
  }
}
</style>
