<script setup lang="ts">
import { computed } from 'vue';
import { GRADE_NAMES, GRADES } from '../../shared/grading.ts';
import type { Verdict } from '../../shared/reads.ts';
import { api, type Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { verdictName } from '../project/wording.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { messageOf } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';

const props = defineProps<{
  entry: Entry;
  /** Whether the photo is on the screen. */ shown: boolean;
  modelVisible: boolean;
}>();
const session = useSession();
const dialogs = useDialogs();
const worklist = useWorklist();
const mine = computed(() =>
  props.entry.reads.find((r) => r.grader === session.state?.grader && r.stage === 'first'),
);
const others = computed(() => props.entry.reads.filter((read) => read !== mine.value));
// One after another, so that of two quick keys the second is the one that stands.
let saving: Promise<unknown> = Promise.resolve();

async function record(verdict: Verdict | null): Promise<void> {
  const {
    entry: { id, name },
    modelVisible,
  } = props;
  if (!props.shown || !(await dialogs.ensureName())) return;
  const saved = saving.then(() => api.project.grade.mutate({ photoId: id, verdict, modelVisible }));
  saving = saved.catch(() => undefined);
  await saved.catch((error: unknown) => {
    throw new Error(`Your grade of ${name} was not saved. ${messageOf(error)}`);
  });
}

useKeys('Grading', [
  { keys: GRADES.map(String), label: 'Your grade', run: (i) => record(GRADES[i]) },
  { keys: ['U'], label: 'Ungradable', run: () => record('ungradable') },
  {
    keys: ['Backspace'],
    label: 'Take your grade back',
    run: () => record(null),
    when: () => mine.value !== undefined,
  },
  { keys: ['Enter'], label: 'Riskiest ungraded photo', run: worklist.selectUngraded },
]);
</script>

<template>
  <section aria-label="Your grade">
    <h2>Your grade</h2>
    <div class="stack choices">
      <button
        v-for="grade in GRADES"
        :key="grade"
        :aria-pressed="mine?.verdict === grade"
        :disabled="!shown"
        @click="record(grade)"
      >
        <kbd>{{ grade }}</kbd> {{ GRADE_NAMES[grade] }}
      </button>
      <button :aria-pressed="mine?.verdict === 'ungradable'" :disabled="!shown" @click="record('ungradable')">
        <kbd>U</kbd> Ungradable
      </button>
    </div>
    <p v-if="mine" class="row small quiet">
      <span class="grow">Saved {{ new Date(mine.madeAt).toLocaleString() }}</span>
      <button @click="record(null)">Take back</button>
    </p>
    <p v-for="read in others" :key="read.grader + read.stage" class="small quiet">
      {{ read.grader }}: {{ verdictName(read.verdict) }}
    </p>
    <p class="small quiet">This labels one photo. Referrals and reports come from signing under Visits.</p>
  </section>
</template>

<style scoped>
.choices {
  gap: 3px;
}
.choices button {
  text-align: left;
  padding-block: 3px;
}
</style>
