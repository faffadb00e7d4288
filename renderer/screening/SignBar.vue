<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import { EYES, type Eye } from '../../shared/screening/eye.ts';
import {
  DEFAULT_OUTCOMES,
  isRoutine,
  isUrgent,
  outcomeOf,
  type Outcome,
  type Override,
  type VisitRead,
} from '../../shared/screening/outcome.ts';
import { needsFeatures } from '../../shared/screening/scale.ts';
import { opinionName, STATUS_NAMES } from '../../shared/screening/wording.ts';
import { fieldsKey } from '../../shared/screening/workflow.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import { titleOf, useVisits, type VisitView } from '../stores/visits.ts';
import { doubtsAbout } from './doubts.ts';
import { FIELDS_PER_EYE } from './fieldView.ts';
import { isEntered } from './entered.ts';
import OverrideDialog from './OverrideDialog.vue';
import { takeBack } from './takeBack.ts';

const props = defineProps<{
  visit: VisitView;
  read: VisitRead;
  form: string;
  editable: boolean;
  /** Fields not shown yet. */ unseen: number;
  /** Eyes whose findings were cleared. */ regrade: Eye[];
}>();
type Shown = Pick<typeof props, 'visit' | 'read' | 'form'>;
const emit = defineEmits<{ amend: [] }>();
const session = useSession();
const visits = useVisits();
const dialogs = useDialogs();
const notices = useNotices();
const sending = ref(false);
const overriding = shallowRef<{ outcome: Outcome; sign: (override: Override) => Promise<unknown> }>();
const mayOverride = computed(() =>
  props.editable ? props.visit.stage === 'arbitration' && ready.value : props.visit.mayOverride,
);
const outcome = computed(() =>
  outcomeOf(props.read, props.visit.protocol, session.project?.policy.outcomes ?? DEFAULT_OUTCOMES),
);
const clean = computed(
  () =>
    !props.read.otherReferral.trim() &&
    EYES.map((eye) => props.read.eyes[eye]).every(
      ({ view, features, diseases, typedGrade }) =>
        view !== 'ungradable' && !typedGrade && features.length + diseases.length === 0,
    ),
);
const ungraded = computed(() => EYES.filter((eye) => !isEntered(props.read.eyes[eye])));
/** An arbitrator is there because someone saw disease, so no eye passes as healthy by being left alone. */
const undecided = computed(() =>
  props.visit.stage === 'arbitration' && ungraded.value.length > 0
    ? 'Start from one of the reads, or grade each eye.'
    : [
        ...props.regrade.map((eye) => `Grade the ${eye} eye again.`),
        ...EYES.filter((eye) => needsFeatures(props.read.eyes[eye], props.visit.protocol)).map(
          (eye) => `Tick the features of the ${eye} eye, or press 0 to clear its typed grade.`,
        ),
      ].join(' '),
);
const paged = computed(() =>
  EYES.some((eye) => props.visit.fields.filter((field) => field.eye === eye).length > FIELDS_PER_EYE),
);
const ready = computed(() => props.editable && !undecided.value && props.unseen === 0 && !sending.value);
const say = (text: string): void => notices.show({ tone: 'info', text });

async function sign(): Promise<void> {
  const { visit, read, form, unseen } = props;
  if (props.editable && unseen > 0)
    say('You have not seen every photo of this visit yet. Press → to step through them.');
  else if (props.editable && undecided.value) say(undecided.value);
  if (!ready.value) return;
  const doubts = doubtsAbout(visit, read, outcome.value);
  if (
    doubts.length > 0 &&
    !(await dialogs.confirm(`Sign ${titleOf(visit)} as: ${outcome.value.outcome}?`, doubts, 'Sign'))
  )
    return;
  await send({ visit, read, form });
}

function send(shown: Shown, override?: Override): Promise<void> {
  const sent = signAndGoOn(shown, override);
  visits.signing = sent.then(
    () => true,
    () => false,
  );
  return sent;
}

/** The visit as it was when the dialog opened, so that a change meanwhile is refused and not signed unseen. */
function openOverride(): void {
  const { visit, editable } = props;
  const seen = { visitId: visit.id, version: visit.version };
  if (editable)
    overriding.value = { outcome: outcome.value, sign: (override) => send({ ...props, visit }, override) };
  else if (visit.final)
    overriding.value = {
      outcome: visit.final.outcome,
      sign: (override) => api.screening.override.mutate({ ...seen, override }),
    };
}

async function signAndGoOn({ visit, read, form }: Shown, override?: Override): Promise<void> {
  sending.value = true;
  const after = await api.screening.sign
    .mutate({ visitId: visit.id, version: visit.version, read, override })
    .finally(() => (sending.value = false));
  visits.forms.delete(form);
  visits.lastSigned = {
    id: visit.id,
    grader: session.state?.grader ?? '',
    read,
    fields: fieldsKey(visit.fields),
  };
  visits.update(after);
  const revealed = visit.model ? null : after.model;
  const signed = after.signatures.at(-1)?.outcome;
  const text = `${titleOf(visit)}: ${signed?.outcome ?? ''}.${revealed ? ` The model: ${opinionName(revealed)}.` : ''} Backspace takes it back.`;
  // A hidden model that disagrees is worth a second look, so the visit stays on screen.
  const disputed = revealed?.referable && signed !== undefined && isRoutine(signed) && !override;
  notices.show({ tone: disputed ? 'problem' : 'info', text, topic: 'signed' });
  if (!disputed && visits.selectedId === visit.id && visits.upNext) visits.offer(visits.upNext.id);
}

const hasLetters = computed(
  () => !props.editable && props.visit.final !== null && props.visit.identifier !== null,
);
const showLetters = (): unknown =>
  (useNavigation().letters = { visitId: props.visit.id, patient: titleOf(props.visit) });

function signClean(): Promise<void> | undefined {
  if (clean.value) return sign();
  say('You have entered findings for this visit. Press Enter to sign them.');
  return undefined;
}

useKeys('Signing', [
  { keys: ['N'], label: 'Sign as no disease, and go on', run: signClean, weighty: true },
  { keys: ['Enter'], label: 'Sign and go on', run: sign, weighty: true },
  { keys: ['Ctrl+P'], label: 'Show and print the letters', run: showLetters, when: () => hasLetters.value },
  { keys: [], label: 'Override the outcome', run: openOverride, when: () => mayOverride.value },
  {
    keys: ['Shift+A'],
    label: 'Amend the signed read',
    run: () => emit('amend'),
    when: () => !props.editable && props.visit.stage !== null,
  },
]);
</script>

<template>
  <section class="sign" aria-label="Signing">
    <template v-if="editable">
      <p v-if="undecided" class="caution">{{ undecided }}</p>
      <p v-else-if="unseen > 0 && paged" class="quiet">Press → to see the other photos, then sign.</p>
      <p v-else-if="clean && ungraded.length && isRoutine(outcome)" class="quiet">
        Enter what you see, or sign for no disease.
      </p>
      <p
        v-else
        :class="{
          urgent: isUrgent(outcome),
          caution: !isRoutine(outcome) && !isUrgent(outcome),
        }"
      >
        <strong>{{ outcome.outcome }}</strong>, within {{ outcome.days }} days
        <button v-if="mayOverride" class="link" @click="openOverride">Override…</button>
      </p>
      <p v-for="eye in clean || undecided ? [] : ungraded" :key="eye" class="quiet small">
        The {{ eye }} eye will be signed as having no retinopathy.
      </p>
      <button class="primary" :disabled="!ready" @click="sign">
        {{ clean && !undecided ? 'No disease: sign' : 'Sign'
        }}{{ { first: '', second: ' second read', arbitration: ' arbitration' }[visit.stage ?? 'first'] }}
        <kbd>{{ clean && !undecided ? 'N' : 'Enter' }}</kbd>
      </button>
      <button v-if="!visit.mine" @click="visits.forms.delete(form)">
        Leave it as it was signed
      </button></template
    ><template v-else>
      <p>
        <strong>{{ STATUS_NAMES[visit.status] }}</strong>{{
          visit.final ? `: ${visit.final.outcome.outcome}` : visit.takenBy ? '' : ', by another grader'
        }}
      </p>
      <div class="row wrap">
        <button v-if="hasLetters" class="grow" @click="showLetters">Letters</button>
        <button v-if="visit.stage" class="grow" @click="emit('amend')">Amend</button>
        <button v-if="mayOverride" class="grow" @click="openOverride">Override…</button>
        <button v-if="visit.mayTakeBack" class="grow" @click="takeBack(visit.id)">Take back</button>
      </div>
    </template>
    <OverrideDialog v-if="overriding" v-bind="overriding" @close="overriding = undefined" />
  </section>
</template>

<style scoped>
.side > .sign {
  gap: 4px;
  border-bottom: 0;
  position: sticky;
  bottom: 0;
  margin-top: auto;
  background: var(--panel);
  border-top: 1px solid var(--line);
}
</style>
