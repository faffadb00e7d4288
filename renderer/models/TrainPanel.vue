<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { TASK_NAMES } from '../../shared/models.ts';
import {
  curvePlots,
  DEFAULT_MINUTES,
  depthsOf,
  MOST_MINUTES,
  TARGETS,
  type Depth,
  type Target,
} from '../../shared/training.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import LinePlot from '../parts/LinePlot.vue';
import JobProgress from '../shell/JobProgress.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';

const DEPTH_NAMES: Record<Depth, string> = {
  quick: 'Quick: takes seconds',
  thorough: 'Thorough: takes minutes',
  wang: "Wang's patch U-Net",
};

const session = useSession();
const dialogs = useDialogs();
const target = ref<Target>('grade');
const depth = ref<Depth>('quick');
const minutes = ref(DEFAULT_MINUTES);
const targets = computed(() =>
  TARGETS.filter((each) => each !== 'layers' || session.project?.ownLayers.length),
);
const job = computed(() => session.jobs.find(({ kind }) => kind === 'train'));
watch(target, () => (depth.value = depthsOf(target.value)[0]));

async function train(): Promise<void> {
  if (await dialogs.ensureName())
    await api.models.train.mutate({ target: target.value, depth: depth.value, minutes: minutes.value });
}

async function refit(): Promise<void> {
  if (await dialogs.ensureName()) await api.models.refit.mutate({ minutes: DEFAULT_MINUTES });
}

useKeys('Models', [{ keys: ['T'], label: 'Retrain', run: train, when: () => !job.value }]);
</script>

<template>
  <section class="card" aria-label="Retrain" @click.capture="dropRepeatedClick">
    <h2>Retrain on this project's corrections</h2>
    <template v-if="job">
      <JobProgress
        :label="job.stage ?? 'Starting'"
        :progress="job"
        @cancel="api.project.cancel.mutate(job.id)"
      />
      <p class="quiet small">
        You can go on grading. If Redfree is closed, training goes on when the project is next opened.
      </p>
      <div v-if="job.curves?.points.length" class="row wrap">
        <LinePlot v-for="plot in curvePlots(job.curves)" :key="plot.title" :plot />
      </div>
    </template>
    <template v-else>
      <div v-if="session.state?.olderModels" class="row note caution" role="status">
        <p class="grow caution">
          Redfree now comes with better models than the ones that your version was built on, which may not
          flag other serious disease. A refit teaches the new models your corrections. The result is used at
          once if it tests no worse. Otherwise, read its comparison and decide.
        </p>
        <button class="primary" @click="refit">Refit on the new models</button>
      </div>
      <div class="row wrap">
        <select v-model="target" aria-label="What to train">
          <option v-for="each in targets" :key="each" :value="each">{{ TASK_NAMES[each] }}</option>
        </select>
        <select v-model="depth" aria-label="Depth">
          <option v-for="each in depthsOf(target)" :key="each" :value="each">{{ DEPTH_NAMES[each] }}</option>
        </select>
        <label v-if="depth !== 'quick'" class="row">
          <input v-model.number="minutes" type="number" min="1" :max="MOST_MINUTES" /> minutes
        </label>
        <button class="primary" @click="train">Retrain <kbd>T</kbd></button>
      </div>
      <p v-if="target === 'layers'" class="quiet small">
        Approve the layer on a few photos first: ten is a good start. Redfree learns it with a network of its
        own, which changes no grade, and then proposes it on the other photos.
      </p>
      <p v-else class="quiet small">
        Redfree trains on three quarters of the labelled patients, and tests the result on the rest. It uses
        the new version only if that is better, misses no more disease, and does not raise many more false
        alarms.
      </p>
    </template>
  </section>
</template>

<style scoped>
input {
  width: 80px;
}
</style>
