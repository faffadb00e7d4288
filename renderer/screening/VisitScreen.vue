<script setup lang="ts">
import { computed, onMounted, reactive, ref, shallowRef, watch } from 'vue';
import type { Box } from '../../shared/geometry.ts';
import { byKey } from '../../shared/layers.ts';
import { EYES, unremarkableEye, type Eye } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import { api } from '../engine/client.ts';
import { loadPhoto } from '../engine/pictures.ts';
import { useKeys } from '../parts/keys.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';
import { useVisits, type FieldView, type VisitView } from '../stores/visits.ts';
import EyeForm from './EyeForm.vue';
import FieldGrid from './FieldGrid.vue';
import ModelEvidence from './ModelEvidence.vue';
import PriorReads from './PriorReads.vue';
import SignBar from './SignBar.vue';
import { eyeInBrief } from './wording.ts';
import { takeBackLast } from './takeBack.ts';

const [session, visits, dialogs] = [useSession(), useVisits(), useDialogs()];
const loaded = shallowRef<{ visit: VisitView; grader: string }>();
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
  () => visits.selected,
  async (summary, _, onCleanup) => {
    const [grader, cancel] = [session.state?.grader ?? '', new AbortController()];
    onCleanup(() => cancel.abort());
    const view = summary && (await api.screening.visit.query(summary.id));
    if (!cancel.signal.aborted) loaded.value = view && { visit: view, grader };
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
    shown.clear();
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

// With the status, so that a form left open does not turn into an amendment of what another has since signed.
const form = computed(() => JSON.stringify([loaded.value?.grader, visit.value?.id, visit.value?.status]));
const editable = computed(() => current.value && visits.forms.has(form.value) && visit.value?.stage !== null);
const read = computed(
  () => visits.forms.get(form.value) ?? (visit.value?.final ?? visit.value?.signatures.at(-1))?.read,
);
const adopt = (from: VisitRead): unknown =>
  visits.forms.set(form.value, JSON.parse(JSON.stringify(from)) as VisitRead);

// A visit that waits for this grader gets a form, whose eyes follow the photos if those are moved.
watch(visit, (now) => {
  if (!now) return;
  const photographed = (eye: Eye): boolean => now.fields.some((field) => field.eye === eye);
  if (now.mine && !visits.forms.has(form.value))
    adopt({ eyes: byKey(EYES, (eye) => unremarkableEye(photographed(eye))), otherReferral: '', note: '' });
  const entered = visits.forms.get(form.value);
  for (const eye of EYES) {
    if (entered && photographed(eye) === (entered.eyes[eye].view === 'missing'))
      entered.eyes[eye] = unremarkableEye(photographed(eye));
  }
});

useKeys('Signing', [{ keys: ['Backspace'], label: 'Take your last signature back', run: takeBackLast }]);
useKeys('Visits', [
  {
    keys: ['[', ']'],
    label: 'This photo is of the right, left eye',
    run: (i) => active.value && api.screening.setEye.mutate({ photoId: active.value.id, eye: EYES[i] }),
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
            <span class="clip small">{{ eyeInBrief(read.eyes[eye]) }}</span>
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
        <SignBar :visit :read :form :editable :unseen @amend="adopt(read)" />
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
