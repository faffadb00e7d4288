<script setup lang="ts">
import { ref } from 'vue';
import { MOST_IDLE_MINUTES } from '../../shared/accounts.ts';
import { COLUMN_KEYS, COLUMN_LABELS } from '../../shared/columns.ts';
import { api, type Answers } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { WORKSPACES } from '../shell/screens.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { messageOf } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import OutcomeRows from './OutcomeRows.vue';
import ProtocolChoice from './ProtocolChoice.vue';

const props = defineProps<{ project: NonNullable<Answers['state']['project']> }>();
const emit = defineEmits<{ close: [] }>();
const session = useSession();
const dialogs = useDialogs();
const stored = (): typeof props.project.policy => ({
  ...structuredClone(props.project.policy),
  purpose: props.project.purpose,
});
const atOpening = stored();
const policy = ref(stored());
const problem = ref('');

/** Only what was changed here, on top of whatever another window has saved since. */
function withChanges<T extends object>(now: T, before: T, edited: T): T {
  const keys = Object.keys({ ...before, ...edited }) as (keyof T)[];
  const changed = keys.filter((key) => JSON.stringify(edited[key]) !== JSON.stringify(before[key]));
  return { ...now, ...Object.fromEntries(changed.map((key) => [key, edited[key]])) };
}

async function save(): Promise<void> {
  if (!(await dialogs.ensureName())) return;
  const outcomes = withChanges(stored().outcomes, atOpening.outcomes, policy.value.outcomes);
  await api.screening.setPolicy.mutate({ ...withChanges(stored(), atOpening, policy.value), outcomes }).then(
    () => emit('close'),
    (error: unknown) => (problem.value = messageOf(error)),
  );
}

function forgetPreviews(): void {
  policy.value = { ...policy.value, layouts: {}, encoding: undefined };
}

async function watchFolder(): Promise<void> {
  const folder = (await dialogs.ensureName())
    ? await dialogs.chooseFolder('The folder that the camera writes to')
    : null;
  if (folder !== null) await api.screening.watch.mutate(folder);
}
</script>

<template>
  <ModalDialog title="Project settings" @close="emit('close')">
    <form class="stack" @submit.prevent="save">
      <label class="row"
        ><input v-model="policy.secondRead" type="checkbox" /> A second grader reads every abnormal visit,
        without seeing the first read</label
      >
      <label class="row indented"
        >They also read
        <input
          v-model.number="policy.normalsPercent"
          type="number"
          min="0"
          max="100"
          required
          :disabled="!policy.secondRead"
        />
        % of the other visits</label
      >
      <label class="row"
        ><input v-model="policy.gradeThenReveal" type="checkbox" /> Grade, then reveal: hide the model's
        answer until the grader has signed</label
      >
      <ProtocolChoice v-model="policy.protocol" />
      <OutcomeRows v-model="policy.outcomes" :protocol="policy.protocol" />
      <label v-if="session.state?.role" class="row">
        <span class="grow">Minutes before an unused screen locks</span>
        <input v-model.number="policy.idleMinutes" type="number" min="1" :max="MOST_IDLE_MINUTES" required />
      </label>
      <label class="row">
        <span class="grow">This project is for</span>
        <select v-model="policy.purpose">
          <option v-for="({ name }, purpose) in WORKSPACES" :key="purpose" :value="purpose">
            {{ name }}
          </option>
        </select>
      </label>
      <div class="row">
        <span class="grow clip" title="Redfree imports each photo that the camera saves in this folder."
          >Watched folder: {{ project.watched?.folder ?? 'none' }}
          <span v-if="project.watched?.found === false" class="caution">(not found)</span></span
        >
        <button type="button" @click="watchFolder">Choose</button>
        <button v-if="project.watched" type="button" @click="api.screening.watch.mutate(null)">
          Stop watching
        </button>
      </div>
      <details>
        <summary>Column headers that your tables use</summary>
        <div class="headers">
          <label v-for="column in COLUMN_KEYS" :key="column" class="row"
            ><span class="grow">{{ COLUMN_LABELS[column] }}</span
            ><input v-model="policy.columns[column]" type="text" size="12"
          /></label>
        </div>
        <button
          v-if="policy.encoding || Object.keys(policy.layouts).length"
          type="button"
          @click="forgetPreviews"
        >
          Forget the columns and encoding chosen in previews
        </button>
      </details>
      <div class="row buttons">
        <p class="grow caution" role="alert">{{ problem }}</p>
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary">Save</button>
      </div>
    </form>
  </ModalDialog>
</template>

<style scoped>
.indented {
  padding-left: 28px;
}
[type='number'] {
  width: 80px;
}
.headers {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 4px 20px;
  padding-top: 8px;
}
</style>
