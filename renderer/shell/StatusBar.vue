<script setup lang="ts">
import { Activity } from '@lucide/vue';
import { computed } from 'vue';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import ActivityPanel from './ActivityPanel.vue';
import JobProgress from './JobProgress.vue';
import NoticeRow from './NoticeRow.vue';
import RefusedFiles from './RefusedFiles.vue';
import { useJobRows } from './useJobRows.ts';

const session = useSession();
const notices = useNotices();
const navigation = useNavigation();
const worklist = useWorklist();
const jobs = useJobRows();
const problems = computed(() => notices.shown.filter(({ tone }) => tone === 'problem'));
const latest = computed(() => notices.shown.find(({ tone }) => tone !== 'problem'));
const idle = computed(() => !session.jobs.some(({ kind }) => kind === 'analyse' || kind === 'sample'));
const waiting = computed(() => (idle.value ? worklist.counts.waiting : 0));
</script>

<template>
  <!-- Messages have a strip of their own, so that none ever lies over a photo. -->
  <footer v-if="session.project || notices.shown.length">
    <ActivityPanel v-if="navigation.activityShown" />
    <div class="problems"><NoticeRow v-for="message in problems" :key="message.id" :message /></div>
    <div v-if="session.project" class="row bar">
      <div class="grow">
        <NoticeRow v-if="latest" :key="latest.id" :message="latest" />
        <p
          v-else-if="session.backend?.backend === 'wasm'"
          class="caution small slow"
          :title="session.backend.reason"
        >
          Analysis is slow on this machine. The command “redfree doctor” says how to speed it up.
        </p>
      </div>
      <RefusedFiles />
      <button v-if="session.heldBack > 0" class="primary small" @click="api.project.importHeldBack.mutate()">
        Import {{ session.heldBack }} left in the watched folder
      </button>
      <button v-if="waiting" class="primary small" @click="api.project.analyse.mutate()">
        {{
          worklist.counts.unseen === 0 ? `Re-run ${waiting} with these models` : `Analyse ${waiting} waiting`
        }}
      </button>
      <template v-if="!navigation.activityShown">
        <JobProgress v-for="{ key, ...job } in jobs.slice(0, 1)" :key v-bind="job" brief />
      </template>
      <button
        class="plain small"
        :aria-expanded="navigation.activityShown"
        @click="navigation.activityShown = !navigation.activityShown"
      >
        <Activity /> Activity
        <span v-if="jobs.length > 1" class="badge">{{ counted(jobs.length, 'job') }}</span>
      </button>
    </div>
  </footer>
</template>

<style scoped>
footer {
  background: var(--panel);
  border-top: 1px solid var(--line);
}
.problems {
  max-height: 25vh;
  overflow-y: auto;
}
.bar {
  min-height: calc(var(--control) + 2px);
  padding-right: 6px;
}
.slow {
  padding-left: 12px;
}
</style>
