<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { computed, onMounted, reactive, ref, shallowRef, watch } from 'vue';
import type { Box } from '../../shared/geometry.ts';
import { byKey } from '../../shared/layers.ts';
import { GRADES } from '../../shared/grading.ts';
import { EYES, type Eye, type EyeRead } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import { api } from '../engine/client.ts';
import { loadPhoto } from '../engine/pictures.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import EmptyState from '../parts/EmptyState.vue';
import { longDate } from '../project/wording.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';
import { useVisits, type FieldView } from '../stores/visits.ts';
import { useNotices } from '../stores/notices.ts';
import { changeEye } from './changeEye.ts';
import { isEntered, startingFrom } from './entered.ts';
import { useVisitForm, type LoadedVisit } from './useVisitForm.ts';
import EyeForm from './EyeForm.vue';
import FieldGrid from './FieldGrid.vue';
import ModelEvidence from './ModelEvidence.vue';
import PriorReads from './PriorReads.vue';
import SignBar from './SignBar.vue';
import { earlierReferral, eyeInBrief } from './wording.ts';
import { takeBackLast } from './takeBack.ts';
import { useReservation } from './useReservation.ts';

const session = useSession();
const visits = useVisits();
const dialogs = useDialogs();
const notices = useNotices();
const {
  value: loaded,
  failure,
  reload,
} = useLoaded(
  () => visits.enteredElsewhere,
  async (): Promise<LoadedVisit | undefined> => {
    const asked = { grader: session.state?.grader ?? '', askedAt: performance.now() };
    return visits.selected && { ...asked, visit: await api.screening.visit.query(visits.selected.id) };
  },
  { keep: true },
);
// The summary is replaced whenever anything in the visit changes.
watch(() => visits.selected, reload);
watch(failure, (cause) => cause && notices.fail(cause));
const navigation = useNavigation();
/** Until the chosen visit has arrived, the last one stays on screen but takes no key. */
const current = computed(
  () => loaded.value?.visit.id === visits.selectedId && loaded.value?.grader === session.state?.grader,
);
const visit = computed(() => loaded.value?.visit);
const shown = reactive(new Set<number>());
const activeId = ref<number>();
const activeEye = ref<Eye>('right');
const spot = shallowRef<{ fieldId: number; box: Box }>();
onMounted(dialogs.ensureName);
useReservation();

const active = computed(() => {
  const fields = visit.value?.fields ?? [];
  return (
    fields.find(({ id }) => id === activeId.value) ??
    fields.find(({ eye }) => eye === 'right') ??
    fields.at(0)
  );
});
watch(
  [() => active.value?.id, () => active.value?.eye],
  ([, eye]) => (activeEye.value = eye ?? activeEye.value),
);
watch(
  () => visit.value?.id,
  () => {
    // A photo that has come along from another visit stays on screen, and is not announced again.
    for (const id of shown) if (!visit.value?.fields.some((field) => field.id === id)) shown.delete(id);
    activeId.value = spot.value = undefined;
  },
);

function activate(field: FieldView): void {
  activeId.value = field.id;
  activeEye.value = field.eye ?? activeEye.value;
}

function chooseEye(eye: Eye): void {
  activeEye.value = eye;
  activeId.value = visit.value?.fields.find((field) => field.eye === eye)?.id ?? activeId.value;
}

/** The photo stays chosen as it changes sides, so that the other key puts it back. */
async function setEye(eye: Eye): Promise<void> {
  if (!active.value) return;
  activeId.value = active.value.id;
  await changeEye(active.value, eye, visit.value);
}

const unseen = computed(() => visit.value?.fields.filter(({ id }) => !shown.has(id)).length ?? 1);
watch(unseen, (count) => {
  if (count === 0)
    void Promise.allSettled(
      (visits.upNext?.photos ?? []).slice(0, 4).map(({ id }) => loadPhoto(id, 'colour')),
    );
});

const { form, cleared } = useVisitForm(loaded);
const editable = computed(() => current.value && visits.forms.has(form.value) && visit.value?.stage !== null);
const read = computed(
  () => visits.forms.get(form.value) ?? (visit.value?.final ?? visit.value?.signatures.at(-1))?.read,
);
/** An eye that has lost a photo must not pass as healthy because its findings were cleared. */
const regrade = computed(() =>
  EYES.filter((eye) => cleared.value[eye] && read.value && !isEntered(read.value.eyes[eye])),
);
const adopt = (from: VisitRead): unknown => visits.forms.set(form.value, startingFrom(from));

/** The grades come from the other read. Words that the arbitrator has written stay. */
function startFrom(other: VisitRead): void {
  const words = byKey(['note', 'otherReferral'] as const, (box) => {
    const written = read.value?.[box] ?? '';
    const copied = visit.value?.signatures.some((signature) => signature.read[box] === written);
    return written.trim() && !copied ? written : other[box];
  });
  adopt({ ...other, ...words });
}
/** A signed read is shown under the protocol that it was signed under. */
const protocol = computed(
  () =>
    (visits.forms.has(form.value) ? visit.value : (visit.value?.signatures.at(-1) ?? visit.value))
      ?.protocol ?? 'icdr',
);
const briefly = (eye: EyeRead): string =>
  editable.value && !isEntered(eye) ? 'Not graded yet' : eyeInBrief(eye, protocol.value);

// Meant for a visit that is not on screen yet, so it is not applied. But it must not seem to have been.
useKeys('Grading an eye', [
  {
    keys: [...GRADES.map(String), 'U'],
    label: '',
    run: () =>
      notices.show({
        tone: 'problem',
        text: 'The visit had not opened yet. Press the key again.',
        topic: 'early key',
      }),
    when: () => visits.selectedId !== undefined && visits.selectedId !== visit.value?.id,
  },
]);
useKeys('Signing', [
  { keys: ['Backspace'], label: 'Take your last signature back', detail: 'undo', run: takeBackLast },
]);
useKeys('Reading', [
  {
    keys: ['[', ']'],
    label: 'This photo is of the right or left eye',
    each: EYES.map((eye) => `This photo is of the ${eye} eye`),
    run: (i) => setEye(EYES[i]),
    when: () => current.value,
  },
]);
</script>

<template>
  <template v-if="visit && active">
    <FieldGrid :visit :current :active :spot @activate="activate" @shown="shown.add($event)">
      <ModelEvidence
        v-if="visit.model"
        class="strip evidence"
        :field="active"
        @spot="spot = { fieldId: active.id, box: $event }"
      />
      <p v-else class="strip quiet">The model's answer is shown after you sign.</p>
      <p v-if="visit.previous?.final" class="strip small">
        <span class="quiet">Previous visit, {{ longDate(visit.previous.date) }}:</span>
        {{ visit.previous.final.outcome.outcome }}.
        <span v-for="eye in EYES" :key="eye"
          >{{ EYE_NAMES[eye] }}:
          {{ eyeInBrief(visit.previous.final.read.eyes[eye], visit.previous.final.protocol) }}.
        </span>
      </p>
      <p v-if="!visit.identifier" class="strip caution small">
        This visit has no patient, so it will get no report.
        <button class="link" @click="navigation.go('intake')">Name the patient</button>
      </p>
      <p v-for="warning in visit.warnings" :key="warning" class="strip caution small">{{ warning }}</p>
      <PriorReads :visit @adopt="startFrom" />
    </FieldGrid>
    <aside class="side panel" aria-label="Grading" tabindex="0">
      <section v-if="!session.state?.grader">
        <p>Every read is signed with a name.</p>
        <button class="primary" @click="dialogs.askName">Enter your name to read</button>
      </section>
      <section v-if="visit.takenBy" class="caution" role="status">
        <p>{{ visit.takenBy }} is reading this visit.</p>
        <button v-if="visits.upNext" @click="visits.offer(visits.upNext.id)">
          Go to the next one for you
        </button>
      </section>
      <section v-if="visit.provisional && visit.status === 'first'" class="caution small">
        {{ earlierReferral(visit.provisional) }} That stays on the referral list until this visit has a final
        read.
      </section>
      <template v-for="(entry, eye) in cleared" :key="eye">
        <section v-if="entry && editable" class="caution small" role="alert">
          {{ EYE_NAMES[eye] }}: a photo has been moved, so what you had entered was cleared ({{
            eyeInBrief(entry, protocol)
          }}).
        </section>
      </template>
      <template v-if="read && session.state?.grader">
        <section>
          <div class="eyes">
            <button v-for="eye in EYES" :key="eye" :aria-pressed="eye === activeEye" @click="chooseEye(eye)">
              <strong>{{ EYE_NAMES[eye] }}</strong> <span class="small">{{ briefly(read.eyes[eye]) }}</span>
            </button>
          </div>
          <EyeForm :model-value="read.eyes[activeEye]" :disabled="!editable" :protocol />
        </section>
        <section class="words small">
          <input
            v-model="read.otherReferral"
            type="text"
            maxlength="200"
            :disabled="!editable"
            placeholder="Refer for another cause"
            aria-label="Refer for another cause"
          />
          <textarea
            v-model="read.note"
            maxlength="1000"
            rows="1"
            :disabled="!editable"
            placeholder="Note"
            aria-label="Note"
          />
        </section>
        <SignBar :visit :read :form :editable :unseen :regrade @amend="adopt(read)" />
      </template>
    </aside>
  </template>
  <main v-else class="page">
    <EmptyState
      v-if="visits.current && !visits.ids.length"
      :icon="SearchX"
      title="No visit matches"
      text="Clear the search, or show all visits."
    />
  </main>
</template>

<style scoped>
.panel {
  width: var(--form-width);
  scroll-padding-bottom: 90px;
}
.strip {
  padding: 5px 12px;
  background: var(--panel);
  border-top: 1px solid var(--line);
}
/* Room for a line of flags, so that the photos keep their size from one field to the next. */
.evidence {
  min-height: calc(59px + var(--small-line));
}
.eyes {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 4px;
}
.eyes button {
  flex-direction: column;
  align-items: flex-start;
  justify-content: flex-start;
  gap: 0;
  /* Room for two lines, so that a tick never moves the boxes under the pointer. */
  min-height: calc(var(--text-line) + 2 * var(--small-line) + 8px);
  padding: 3px 8px;
  font-weight: 400;
  text-align: left;
  white-space: normal;
}
.side > .words {
  flex-direction: row;
  align-items: flex-start;
  padding-block: 6px;
  border: 0;
}
.words > * {
  flex: 1;
  width: 0;
}
textarea {
  padding-block: 6px;
  max-height: 9rem;
  field-sizing: content;
  resize: vertical;
}
@media (min-height: 900px) {
  .side > .words {
    flex-direction: column;
  }
  .words > * {
    flex: none;
    width: 100%;
  }
  textarea {
    height: 6rem;
  }
}
</style>
