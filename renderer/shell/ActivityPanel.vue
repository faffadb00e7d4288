<script setup lang="ts">
import { useNotices } from '../stores/notices.ts';
import JobProgress from './JobProgress.vue';
import NoticeRow from './NoticeRow.vue';
import { useJobRows } from './useJobRows.ts';

const notices = useNotices();
const jobs = useJobRows();
</script>

<template>
  <section class="activity" aria-label="Activity">
    <div role="group" aria-label="Jobs" tabindex="0">
      <h2>Jobs</h2>
      <JobProgress v-for="{ key, ...job } in jobs" :key v-bind="job" />
      <p v-if="jobs.length === 0" class="quiet">
        Nothing is running. Imports, analysis, exports and retraining appear here.
      </p>
    </div>
    <div role="group" aria-label="Messages" tabindex="0">
      <h2>Messages</h2>
      <NoticeRow v-for="message in notices.past" :key="message.id" :message past />
      <p v-if="notices.past.length === 0" class="quiet">
        There has been no message since this project was opened.
      </p>
    </div>
  </section>
</template>

<style scoped>
.activity {
  display: grid;
  grid-template: minmax(0, 1fr) / 2fr 3fr;
  height: 15rem;
  border-bottom: 1px solid var(--line);
}
[role='group'] {
  min-width: 0;
  padding: 4px;
  overflow-y: auto;
  outline-offset: -2px;
}
[role='group'] + [role='group'] {
  border-left: 1px solid var(--line);
}
h2,
[role='group'] > p {
  padding: 6px 10px;
}
</style>
