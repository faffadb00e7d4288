<script setup lang="ts">
import { computed, onMounted, reactive, ref, shallowRef, watch } from 'vue';
import type { Box } from '../../shared/geometry.ts';
import { GRADES } from '../../shared/grading.ts';
import { EYES, type Eye, type EyeRead } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import { api } from '../engine/client.ts';
import { loadPhoto } from '../engine/pictures.ts';
import { useKeys } from '../parts/keys.ts';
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

const [session, visits, dialogs, notices] = [useSession(), useVisits(), useDialogs(), useNotices()];
const loaded = shallowRef<LoadedVisit>();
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

watch(
  [() => visits.selected, () => visits.enteredElsewhere],
  async ([summary], _, onCleanup) => {
    const [grader, askedAt, cancel] = [session.state?.grader ?? '', performance.now(), new AbortController()];
    onCleanup(() => cancel.abort());
    const view = summary && (await api.screening.visit.query(summary.id));
    if (!cancel.signal.aborted) loaded.value = view && { visit: view, grader, askedAt };
  },
  { immediate: true },
);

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
const briefly = (eye: EyeRead): string =>
  editable.value && !isEntered(eye) ? 'Not graded yet' : eyeInBrief(eye);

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
useKeys('Signing', [{ keys: ['Backspace'], label: 'Take your last signature back', run: takeBackLast }]);
useKeys('Visits', [
  {
    keys: ['[', ']'],
    label: 'This photo is of the right, left eye',
    run: (i) => active.value && changeEye(active.value, EYES[i], visit.value),
    when: () => current.value,
  },
]);
</script>

<template>
  <template v-if="visit && active">
    <FieldGrid :visit :active :spot @activate="activate" @shown="shown.add($event)" />
    <aside class="side panel" aria-label="Grading" tabindex="0">
      <section v-if="visit.warnings.length || !visit.identifier" class="caution small">
        <p v-if="!visit.identifier">
          This visit has no patient, so it gets no report. Name one under Intake.
        </p>
        <p v-for="warning in visit.warnings" :key="warning">{{ warning }}</p>
      </section>
      <section v-if="visit.provisional && visit.status === 'first'" class="caution small">
        {{ earlierReferral(visit.provisional) }} That stays on the referral list until this visit has a final
        read.
      </section>
      <template v-for="(entry, eye) in cleared" :key="eye">
        <section v-if="entry && editable" class="caution small" role="alert">
          {{ EYE_NAMES[eye] }}: a photo has been moved, so what you had entered was cleared ({{
            eyeInBrief(entry)
          }}).
        </section>
      </template>
      <PriorReads :visit @adopt="adopt" />
      <ModelEvidence v-if="visit.model" :field="active" @spot="spot = { fieldId: active.id, box: $event }" />
      <section v-else class="quiet small">The model's answer is shown after you sign.</section>
      <template v-if="read">
        <section>
          <button
            v-for="eye in EYES"
            :key="eye"
            class="row eye"
            :aria-pressed="eye === activeEye"
            @click="chooseEye(eye)"
          >
            <strong>{{ EYE_NAMES[eye].split(' ')[0] }}</strong>
            <span class="clip small">{{ briefly(read.eyes[eye]) }}</span>
          </button>
          <EyeForm :model-value="read.eyes[activeEye]" :disabled="!editable" />
        </section>
        <section>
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
            rows="2"
            :disabled="!editable"
            placeholder="Note"
            aria-label="Note"
          />
        </section>
        <SignBar :visit :read :form :editable :unseen :regrade @amend="adopt(read)" />
      </template>
    </aside>
  </template>
  <main v-else class="centred quiet">
    <template v-if="visits.page?.counts.all === 0">Drop photos or folders here to begin.</template>
    <template v-else-if="visits.current && !visits.ids.length">No visit matches.</template>
  </main>
</template>

<style scoped>
.panel {
  display: flex;
  flex-direction: column;
  scroll-padding-bottom: 90px;
}
.eye {
  padding-block: 3px;
}
.eye strong {
  width: 40px;
  flex: none;
  text-align: left;
}
textarea {
  resize: vertical;
}
</style>
