<script setup lang="ts">
import { MailCheck } from '@lucide/vue';
import { shallowRef } from 'vue';
import { RECIPIENTS, type Stationery } from '../../shared/letters/texts.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import EmptyState from '../parts/EmptyState.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import { dateAndTime, longDate } from '../project/wording.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';
import StationeryDialog from './StationeryDialog.vue';

const session = useSession();
const visits = useVisits();
const dialogs = useDialogs();
const navigation = useNavigation();
const stationery = shallowRef<Stationery>();
const { value: waiting, failure } = useLoaded(
  () => [visits.loads, visits.page?.audited],
  () => api.letters.waiting.query(),
  { keep: true },
);

const edit = async (): Promise<unknown> => (stationery.value = await api.letters.stationery.query());

async function exportAll(): Promise<void> {
  const parent = (await dialogs.ensureName()) ? await dialogs.chooseFolder('Where the letters go') : null;
  if (parent !== null) await api.project.export.mutate({ format: 'letters', parent });
}

async function markAll(count: number): Promise<void> {
  const reason =
    'Do this only if these patients and their doctors have been told in some other way. No letter is written.';
  if (
    (await dialogs.ensureName()) &&
    (await dialogs.confirm(`Mark ${counted(count, 'letter')} as sent?`, [reason], 'Mark them'))
  )
    await api.letters.markAllSent.mutate(count);
}

async function putBack(sentAt: string, count: number): Promise<void> {
  const reason = 'They go in the next batch. Do this if they were lost, or never posted.';
  if (
    (await dialogs.ensureName()) &&
    (await dialogs.confirm(`Mark ${counted(count, 'letter')} as not sent?`, [reason], 'Mark them'))
  )
    await api.letters.putBack.mutate({ sentAt, only: null });
}
</script>

<template>
  <main class="page" tabindex="0">
    <div class="row">
      <div class="grow">
        <h2 class="title">Letters</h2>
        <p class="quiet">
          The letters that have not been sent yet, with the most urgent first. Click one to see and print it.
        </p>
      </div>
      <template v-if="session.allows('administer')">
        <button @click="edit">Letterhead and texts</button>
        <button
          v-if="waiting?.count"
          class="primary"
          :disabled="session.jobs.some(({ kind }) => kind === 'export')"
          @click="exportAll"
        >
          Export {{ counted(waiting.count, 'letter') }} and mark as sent
        </button>
      </template>
    </div>
    <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
    <p v-if="waiting && !waiting.hasLetterhead" class="note caution">
      The letters have no letterhead yet, so patients would not know whom to contact.
    </p>
    <section v-if="waiting?.count" class="card" aria-label="Not sent yet">
      <table class="ruled">
        <tr>
          <th v-for="name in ['Patient', 'Outcome', 'Due by', 'Letters to send']" :key="name" scope="col">
            {{ name }}
          </th>
        </tr>
        <tr v-for="{ visitId, patient, outcome, urgent, due, letters } in waiting.visits" :key="visitId">
          <td>
            <button class="link" @click="navigation.openVisit(visitId)">{{ patient }}</button>
          </td>
          <td :class="{ urgent }">{{ outcome }}</td>
          <td>{{ longDate(due) }}</td>
          <td>
            <div class="row">
              <button
                v-for="{ recipient, amended } in letters"
                :key="recipient"
                class="small"
                @click="navigation.letters = { visitId, patient, initial: recipient }"
              >
                {{ RECIPIENTS[recipient] }} <span v-if="amended" class="caution">amended</span>
              </button>
            </div>
          </td>
        </tr>
      </table>
      <p class="row">
        <span class="grow quiet">
          <template v-if="waiting.visits.flatMap(({ letters }) => letters).length < waiting.count"
            >Only the first {{ waiting.visits.length }} visits are listed.</template
          >
        </span>
        <button v-if="session.allows('administer')" class="link" @click="markAll(waiting.count)">
          Mark all as sent, without writing them
        </button>
      </p>
    </section>
    <EmptyState
      v-else-if="waiting"
      :icon="MailCheck"
      title="No letter is waiting"
      text="A visit's letters appear here once it has a patient and a final read."
    />
    <section v-if="waiting?.mailings.length" class="card">
      <h3>Sent lately</h3>
      <table class="ruled">
        <tr v-for="{ sentAt, sentBy, letters } in waiting.mailings" :key="sentAt">
          <td>{{ dateAndTime(sentAt) }}</td>
          <td>{{ counted(letters, 'letter') }}, by {{ sentBy }}</td>
          <td>
            <button v-if="session.allows('administer')" class="link" @click="putBack(sentAt, letters)">
              Mark as not sent
            </button>
          </td>
        </tr>
      </table>
    </section>
    <StationeryDialog v-if="stationery" :stationery @close="stationery = undefined" />
  </main>
</template>

<style scoped>
td button.link {
  white-space: normal;
}
</style>
