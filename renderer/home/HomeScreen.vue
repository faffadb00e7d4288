<script setup lang="ts">
import { ArrowRight } from '@lucide/vue';
import { computed } from 'vue';
import type { Purpose } from '../../shared/purposes.ts';
import type { PhotoQuery } from '../../shared/screening/lists.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useResult } from '../scores/useResult.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useIntake } from '../stores/intake.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';
import { useWorklist } from '../stores/worklist.ts';
import CountsCard, { type Count } from './CountsCard.vue';
import LatestPhotos from './LatestPhotos.vue';
import { nextStep, type Step } from './nextStep.ts';
import UrgentCard from './UrgentCard.vue';

const session = useSession();
const visits = useVisits();
const worklist = useWorklist();
const navigation = useNavigation();
const purpose = computed(() => session.project?.purpose ?? 'screening');
const { value: masks, failure } = useLoaded(
  () => visits.loads,
  () => api.project.maskProgress.query(),
  { keep: true },
);
const { value: models } = useResult(
  () => session.jobs.some(({ kind }) => kind === 'train'),
  () => api.models.list.query(),
);

const annotate = (stage: keyof NonNullable<typeof masks.value>) => () =>
  navigation.openPhoto(masks.value?.[stage].first ?? null, 'annotate');
const showPhotos = (filter: PhotoQuery['filter']) => () => {
  Object.assign(worklist.query, { filter, search: '' });
  worklist.selectedId = undefined;
  navigation.go('photos');
};

const STEPS: Record<Step, () => unknown> = {
  import: () => useIntake().choose('folders'),
  confirm: () => navigation.go('intake'),
  read: () => navigation.openVisits('all'),
  handOver: useDialogs().handOver,
  reports: () => navigation.export('reports'),
  disputed: annotate('disputed'),
  begun: annotate('begun'),
  notBegun: annotate('notBegun'),
  masks: () => navigation.export('idrid'),
  label: showPhotos('all'),
  score: () => navigation.go('scores'),
};
const next = computed(
  () =>
    masks.value &&
    (visits.page !== undefined || !session.allows('screen')) &&
    worklist.page &&
    nextStep({
      purpose: purpose.value,
      photos: worklist.counts,
      visits: visits.page?.counts ?? { all: 0, mine: 0, signed: 0 },
      allows: session.allows,
      toConfirm: visits.toConfirm,
      masks: masks.value,
    }),
);

const cards = computed(() => {
  const { first = 0, second = 0, arbitration = 0, signed = 0 } = visits.page?.counts ?? {};
  const { all, graded } = worklist.counts;
  const inUse = models.value?.inUse;
  const counts: Record<Purpose, Count[]> = {
    screening: [
      { name: 'Visits not read yet', value: first, open: () => navigation.openVisits('first') },
      { name: 'Awaiting a second read', value: second, open: () => navigation.openVisits('second') },
      { name: 'Awaiting arbitration', value: arbitration, open: () => navigation.openVisits('arbitration') },
      { name: 'Signed', value: signed, open: () => navigation.openVisits('signed') },
    ],
    annotation: [
      { name: 'Photos with no masks yet', value: masks.value?.notBegun.count ?? '', open: STEPS.notBegun },
      { name: 'Begun', value: masks.value?.begun.count ?? '', open: STEPS.begun },
      { name: 'With differences to settle', value: masks.value?.disputed.count ?? '', open: STEPS.disputed },
      { name: 'Finished', value: masks.value?.complete.count ?? '', open: annotate('complete') },
    ],
    models: [
      {
        name: 'In use',
        value: inUse === undefined ? '' : inUse ? `Version ${inUse}` : 'Bundled models',
        open: () => navigation.go('model'),
      },
      {
        name: 'Versions made or imported here',
        value: models.value?.versions.length ?? '',
        open: () => navigation.go(navigation.mayOpen('retraining') ? 'retraining' : 'model'),
      },
      { name: 'Photos that someone has graded', value: graded, open: showPhotos('graded') },
      { name: 'Photos that nobody has graded', value: all - graded, open: showPhotos('ungraded') },
    ],
  };
  // Each photo of a data set counts as an unread visit, which means nothing to a researcher.
  const others: Purpose[] =
    second + arbitration + signed > 0 ? ['screening', 'annotation', 'models'] : ['annotation', 'models'];
  return [...new Set([purpose.value, ...others])].map((workspace) => ({
    workspace,
    counts: counts[workspace],
  }));
});
</script>

<template>
  <main class="page" tabindex="0">
    <div>
      <h2 class="title">{{ session.project?.name }}</h2>
      <p class="quiet">{{ counted(worklist.counts.all, 'photo') }}</p>
    </div>
    <p v-if="session.project?.isSample" class="note caution">
      Everything in this sample is simulated. Its photos are one healthy eye with lesions painted on, and no
      person made its grades or masks. SIM-1 and SIM-2 wait to be read, SIM-3 needs an arbitration, and SIM-4
      is referred. The left eye of SIM-3 has one consensus made, and one to make.
    </p>
    <section class="card next" aria-label="Next step">
      <template v-if="next">
        <div class="grow">
          <p class="good small">Next step</p>
          <h2 class="title">{{ next.title }}</h2>
          <p class="quiet">{{ next.text }}</p>
        </div>
        <button v-if="next.step" class="primary" @click="STEPS[next.step]()">
          {{ next.action }} <ArrowRight />
        </button>
      </template>
      <p v-else :class="failure ? 'caution' : 'quiet'">{{ failure ?? 'Looking at the project…' }}</p>
    </section>
    <UrgentCard v-if="session.allows('screen')" />
    <div class="cards"><CountsCard v-for="card in cards" :key="card.workspace" v-bind="card" /></div>
    <LatestPhotos />
  </main>
</template>

<style scoped>
.next {
  flex-direction: row;
  align-items: center;
  min-height: 7.5rem;
  gap: 24px;
  border-color: #2f5f4c;
}
.next button {
  padding: 10px 18px;
}
</style>
