<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core';
import { ref, watch } from 'vue';
import type { Stage, StudyDesign } from '../../shared/annotation/study.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import AssignDialog from './AssignDialog.vue';
import { changeDesign, untick } from './design.ts';

const STAGES: Record<Stage, string> = {
  notBegun: 'Not begun',
  begun: 'Begun',
  sentBack: 'Sent back',
  finished: 'Finished',
};
const BLINDING = { blindToModel: "the model's proposal", blindToOthers: "each other's work" };

defineProps<{ design: StudyDesign }>();
const session = useSession();
const dialogs = useDialogs();
const navigation = useNavigation();
const assigning = ref(false);
const {
  value: progress,
  failure,
  reload,
} = useLoaded(
  () => null,
  () => api.study.progress.query(),
);
useIntervalFn(() => void reload(), 10_000);
const begin = async (): Promise<boolean> => (assigning.value = await dialogs.ensureName());
const clock = (seconds: number): string =>
  seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;

async function exportPackage(annotator: string): Promise<void> {
  const parent = await dialogs.chooseFolder(`Where the package for ${annotator} goes`);
  if (parent !== null) await api.project.export.mutate({ format: 'package', annotator, parent });
}

async function withdraw(annotator: string, unfinished: boolean): Promise<void> {
  const question = unfinished
    ? `Take back the photos that ${annotator} has not finished?`
    : `Take ${annotator} out of the study?`;
  const reasons = [
    'Their work stays. They are no longer blind on those photos, unless they have an annotator’s account.',
  ];
  if (
    (await dialogs.ensureName()) &&
    (await dialogs.confirm(question, reasons, unfinished ? 'Take them back' : 'Take them out'))
  )
    await api.study.withdraw.mutate({ annotator, which: unfinished ? 'unfinished' : 'all' });
}

watch(() => session.project, reload);
useKeys('Study', [{ keys: [], label: 'Assign photos to annotators', run: begin }]);
</script>

<template>
  <section class="card" aria-label="Assignments" @click.capture="dropRepeatedClick">
    <div class="row wrap">
      <h3 class="grow">Assignments</h3>
      <label v-for="(what, setting) in BLINDING" :key="setting" class="row">
        <input
          type="checkbox"
          :checked="design[setting]"
          :disabled="!session.allows('administer')"
          @change="changeDesign($event, ({ checked }) => ({ [setting]: checked }), untick)"
        />
        Hide {{ what }}
      </label>
      <button class="primary" @click="begin">Assign photos</button>
    </div>
    <p v-if="failure" class="caution" role="alert">{{ failure }}</p>
    <table v-else-if="progress?.people.length" class="ruled">
      <tr>
        <th>Annotator</th>
        <th v-for="name in STAGES" :key="name">{{ name }}</th>
        <th colspan="2" title="The median for a finished photo, without breaks of over two minutes">
          Time for a photo
        </th>
      </tr>
      <tr v-for="{ annotator, stages, seconds } in progress.people" :key="annotator">
        <td>{{ annotator }}</td>
        <td v-for="(name, stage) in STAGES" :key="stage">
          <button
            v-if="stages[stage].count"
            class="link"
            :title="`${name}: open the first`"
            @click="navigation.openPhoto(stages[stage].first, 'compare')"
          >
            {{ stages[stage].count }}
          </button>
          <span v-else class="quiet">0</span>
        </td>
        <td>{{ seconds === null ? '–' : clock(seconds) }}</td>
        <td>
          <div class="row end">
            <button v-if="session.allows('administer')" class="small" @click="exportPackage(annotator)">
              Work package
            </button>
            <button
              v-if="stages.notBegun.count + stages.begun.count + stages.sentBack.count"
              class="small"
              @click="withdraw(annotator, true)"
            >
              Take back
            </button>
            <button v-else class="small" @click="withdraw(annotator, false)">Take out</button>
          </div>
        </td>
      </tr>
    </table>
    <p v-else class="quiet">
      No photo is assigned yet. Annotators work here under their own names or accounts, or elsewhere from a
      work package.
    </p>
    <AssignDialog
      v-if="assigning && progress"
      :known="progress.people.map(({ annotator }) => annotator)"
      :accounts="progress.accounts"
      @close="assigning = false"
    />
  </section>
</template>

<style scoped>
td {
  vertical-align: middle;
}
.wrap {
  column-gap: 18px;
}
</style>
