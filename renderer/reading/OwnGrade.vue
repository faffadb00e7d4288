<script setup lang="ts">
import { computed, onUnmounted, shallowRef, watch } from 'vue';
import { GRADE_NAMES, GRADES } from '../../shared/grading.ts';
import { samePerson } from '../../shared/people.ts';
import type { Verdict } from '../../shared/reads.ts';
import { api, type Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { dateAndTime, verdictName } from '../project/wording.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { messageOf, useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import GradeInForce from './GradeInForce.vue';

const props = defineProps<{
  entry: Entry;
  /** Whether the photo is on the screen. */ shown: boolean;
  modelVisible: boolean;
}>();
const session = useSession();
const dialogs = useDialogs();
const worklist = useWorklist();
const notices = useNotices();
const mine = computed(() =>
  props.entry.opinions.find(
    ({ kind, signed, author }) =>
      kind === 'person' && !signed && samePerson(author, session.state?.grader ?? null),
  ),
);
/** A key pressed before the photo has appeared. It counts once the photo is on screen, and not if it never is. */
const early = shallowRef<{ entry: Entry; verdict: Verdict | null }>();
// One after another, so that of two quick keys the second is the one that stands.
let saving: Promise<unknown> = Promise.resolve();

async function record(verdict: Verdict | null): Promise<void> {
  const { entry, modelVisible, shown } = props;
  early.value = shown ? undefined : { entry, verdict };
  if (!shown || !(await dialogs.ensureName())) return;
  const saved = saving.then(() => api.project.grade.mutate({ photoId: entry.id, verdict, modelVisible }));
  saving = saved.catch(() => undefined);
  await saved.catch((error: unknown) => {
    throw new Error(`Your grade of ${entry.name} was not saved. ${messageOf(error)}`);
  });
}

function dropEarly(): void {
  if (early.value)
    notices.fail(
      `Your grade of ${early.value.entry.name} was not saved, because you left before the photo appeared.`,
    );
  early.value = undefined;
}

watch([() => props.entry.id, () => props.shown], async ([id, shown]) => {
  if (early.value?.entry.id !== id) dropEarly();
  else if (shown) await record(early.value.verdict);
});
onUnmounted(dropEarly);

useKeys('Grading', [
  {
    keys: GRADES.map(String),
    label: 'Give your grade',
    each: GRADES.map((grade) => `Grade ${verdictName(grade)}`),
    run: (i) => record(GRADES[i]),
  },
  { keys: ['U'], label: 'Ungradable', run: () => record('ungradable') },
  {
    keys: ['Backspace'],
    label: 'Take your grade back',
    run: () => record(null),
    when: () => mine.value !== undefined || early.value !== undefined,
  },
  { keys: ['Enter'], label: 'Go to the next ungraded photo', run: worklist.selectUngraded },
]);
</script>

<template>
  <section aria-label="Your grade">
    <h2>Your grade</h2>
    <div class="choices small">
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
    <p v-if="early" class="small caution" role="status">
      {{ early.verdict === null ? 'Nothing' : verdictName(early.verdict) }} will be saved when the photo
      appears.
    </p>
    <p v-else-if="mine" class="row small quiet">
      <span class="grow">Saved {{ dateAndTime(mine.madeAt) }}</span>
      <button class="small" @click="record(null)">Take back</button>
    </p>
    <p class="small quiet">
      This grades one photo, for a data set or for retraining. To refer a patient, sign their visit under
      Screening.
    </p>
  </section>
  <GradeInForce :entry :may-settle="mine !== undefined" />
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: auto auto;
  gap: 4px;
}
.choices button {
  justify-content: flex-start;
  padding-inline: 6px;
}
</style>
