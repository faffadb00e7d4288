<script setup lang="ts">
import { computed, ref } from 'vue';
import { lesionAgreement, pixelDice } from '../../shared/annotation/agreement.ts';
import type { StudyDesign } from '../../shared/annotation/study.ts';
import type { APPROVALS, VoteMethod } from '../../shared/annotation/vote.ts';
import { figure } from '../../shared/evaluation.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useLayers } from '../stores/layers.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { changeDesign } from './design.ts';

/** The disc's usual width, by which a share of it is shown in microns. */
const DISC_MICRONS = 1500;

const props = defineProps<{ design: StudyDesign }>();
const session = useSession();
const dialogs = useDialogs();
const layers = useLayers();
const navigation = useNavigation();
const method = ref<VoteMethod>('majority');
const approve = ref<(typeof APPROVALS)[number]>('undisputed');
const busy = computed(() => session.jobs.some(({ kind }) => kind === 'consensus' || kind === 'import'));
const microns = computed(() => Math.round(props.design.smallestDispute * DISC_MICRONS));
const { value: found, failure } = useLoaded(
  () => [busy.value, session.project?.blind],
  () => api.study.agreement.query(),
  { keep: true },
);

async function vote(): Promise<void> {
  const reason = 'Nobody will look at the lesions that only some annotators marked.';
  if (
    approve.value === 'all' &&
    !(await dialogs.confirm('Let the vote decide the disputes too?', [reason], 'Vote and approve'))
  )
    return;
  if (await dialogs.ensureName())
    await api.study.consensus.mutate({ method: method.value, approve: approve.value });
}

function settle(photoId: number): void {
  navigation.openPhoto(photoId, 'annotate');
  useEditorChoices().role = 'consensus';
}

const setSmallest = (event: Event): Promise<void> =>
  changeDesign(
    event,
    ({ valueAsNumber }) => ({ smallestDispute: valueAsNumber / DISC_MICRONS }),
    (input) => (input.valueAsNumber = microns.value),
  );

useKeys('Study', [
  { keys: [], label: 'Make a consensus by vote', weighty: true, run: vote, when: () => !busy.value },
]);
</script>

<template>
  <section class="card" aria-label="Consensus" @click.capture="dropRepeatedClick">
    <h3>Consensus</h3>
    <p class="quiet">
      A vote settles outlines. Disputes about whether a lesion is there, or its class, wait for a person.
    </p>
    <div class="row wrap">
      <select v-model="method" aria-label="Method">
        <option value="majority">Majority vote</option>
        <option value="staple">STAPLE</option>
      </select>
      <select v-model="approve" aria-label="What to approve">
        <option value="undisputed">Approve the layers with no dispute</option>
        <option value="none">Approve nothing</option>
        <option value="all">Approve all, as the vote decides</option>
      </select>
      <label class="row">
        Vote on lesions under
        <input
          type="number"
          min="0"
          :max="DISC_MICRONS"
          :value="microns"
          :disabled="!session.allows('administer')"
          @change="setSmallest"
        />
        µm
      </label>
      <button class="primary" :disabled="busy" @click="vote">Vote on all photos</button>
      <button v-if="found?.toSettle.length" @click="settle(found.toSettle[0])">
        Settle {{ counted(found.toSettle.length, 'photo') }}
      </button>
    </div>
    <p v-if="failure" class="quiet">{{ failure }}</p>
    <table v-else-if="found?.rows.length" class="ruled" aria-label="Agreement">
      <tr>
        <th>Layer</th>
        <th>Annotators</th>
        <th>Photos</th>
        <th title="1 means identical masks">Pixels (Dice)</th>
        <th title="The share of the pair's lesions that the other also marked">Lesions both marked</th>
        <th>Lesions of each</th>
      </tr>
      <tr v-for="(row, i) in found.rows" :key="i">
        <td>{{ row.layer === found.rows[i - 1]?.layer ? '' : layers.name(row.layer) }}</td>
        <td>{{ row.first }} and {{ row.second }}</td>
        <td>{{ row.photos }}</td>
        <td>{{ figure(pixelDice(row), 2) }}</td>
        <td>{{ figure(lesionAgreement(row), 2) }}</td>
        <td>{{ layers.lesions.includes(row.layer) ? row.lesions.join(' and ') : '' }}</td>
      </tr>
    </table>
    <p v-else-if="found" class="quiet small">
      Agreement is shown once two people have approved a layer of the same photo.
    </p>
  </section>
</template>

<style scoped>
input {
  width: 5rem;
}
</style>
