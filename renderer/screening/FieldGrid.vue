<script setup lang="ts">
import { computed, reactive, shallowReactive, watch } from 'vue';
import type { Box } from '../../shared/geometry.ts';
import { EYES, type Eye } from '../../shared/screening/eye.ts';
import { centreOf } from '../../shared/screening/fields.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import ViewBar from '../canvas/ViewBar.vue';
import type { Viewer } from '../canvas/viewer.ts';
import { toPhoto } from '../canvas/viewport.ts';
import { useKeys } from '../parts/keys.ts';
import { longDate } from '../project/wording.ts';
import { titleOf, type FieldView, type VisitView } from '../stores/visits.ts';
import FieldPane from './FieldPane.vue';
import { FIELDS_PER_EYE, type Aids } from './fieldView.ts';
import ReadingAids from './ReadingAids.vue';

const props = defineProps<{
  visit: VisitView;
  /** Whether it is the chosen visit, and not the last one still on screen. */ current: boolean;
  active: FieldView;
  spot?: { fieldId: number; box: Box };
}>();
const emit = defineEmits<{ activate: [field: FieldView]; shown: [fieldId: number] }>();
// The model's marks are off at first: on healthy eyes they mislead readers more than they help.
const aids = reactive<Aids>({
  grid: false,
  ruler: false,
  landmarks: false,
  lesions: false,
  enlarged: false,
  previous: false,
});
const panes = shallowReactive(new Map<number, InstanceType<typeof FieldPane>>());
const scales = reactive(new Map<number, number>());
const ofEye = (fields: FieldView[], eye: Eye | null): FieldView[] =>
  fields.filter((field) => field.eye === eye);
const inOrder = computed(() => [...EYES, null].flatMap((eye) => ofEye(props.visit.fields, eye)));

/** The same eye's field at the previous visit whose disc lies most nearly where this one's does. */
const earlier = computed(() => {
  const across = ({ disc, width }: FieldView): number => (disc ? disc.x / width : 0.5);
  const apart = (field: FieldView): number => Math.abs(across(field) - across(props.active));
  return ofEye(props.visit.previous?.fields ?? [], props.active.eye)
    .sort((a, b) => apart(a) - apart(b))
    .at(0);
});

const columns = computed(() => {
  const { active } = props;
  if (aids.previous && earlier.value) return [[active], [earlier.value]];
  if (aids.enlarged) return [[active]];
  const page = Math.floor(ofEye(props.visit.fields, active.eye).indexOf(active) / FIELDS_PER_EYE);
  return [...EYES, null].flatMap((eye) => {
    const fields = ofEye(props.visit.fields, eye);
    const start = Math.min(page, Math.ceil(fields.length / FIELDS_PER_EYE) - 1) * FIELDS_PER_EYE;
    return fields.length > 0 ? [fields.slice(start, start + FIELDS_PER_EYE)] : [];
  });
});

function captionOf(field: FieldView): string {
  if (!props.visit.fields.includes(field))
    return `Previous visit, ${longDate(props.visit.previous?.date) ?? ''}`;
  const same = ofEye(props.visit.fields, field.eye);
  return [
    field.eye ? EYE_NAMES[field.eye] + (field.statedEye ? '' : ' (guessed)') : 'Eye unknown',
    centreOf(field),
    same.length > FIELDS_PER_EYE && `${same.indexOf(field) + 1} of ${same.length}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

const details = computed(() => {
  const { identifier, birthDate, date } = props.visit;
  const born = identifier !== null && (birthDate ? `Born ${longDate(birthDate) ?? ''}` : 'No date of birth');
  return [born, date && `Visit ${longDate(date) ?? ''}`].filter(Boolean).join(' · ');
});
const unavailable = computed((): (keyof Aids)[] => [
  ...(earlier.value ? [] : ['previous' as const]),
  ...(props.visit.model ? [] : ['lesions' as const]),
]);

// A tool that moves things must not still be in hand when the next patient appears.
watch(
  () => props.visit.id,
  () => (aids.landmarks = false),
);

let linking = false;

/** Keeps the two visits on the same piece of retina, measured from the disc where both have one. */
function onView(field: FieldView, viewer: Viewer): void {
  scales.set(field.id, viewer.view.scale);
  const other = aids.previous && earlier.value && (field === earlier.value ? props.active : earlier.value);
  if (!other || linking) return;
  const [from, to] = [field, other].map(
    (each) => (field.disc && other.disc && each.disc) ?? { x: each.width / 2, y: each.height / 2 },
  );
  const ratio = other.height / field.height;
  const centre = toPhoto(viewer.view, viewer.centre);
  linking = true;
  panes
    .get(other.id)
    ?.canvas?.viewer?.centreOn(
      { x: to.x + (centre.x - from.x) * ratio, y: to.y + (centre.y - from.y) * ratio },
      viewer.view.scale / ratio,
    );
  linking = false;
}

function keep(id: number, pane: unknown): void {
  if (pane) panes.set(id, pane as InstanceType<typeof FieldPane>);
  // A pane that moves to another column is unmounted only after its successor is made.
  else if (!columns.value.flat().some((field) => field.id === id)) panes.delete(id);
}

const step = (by: number): void =>
  emit(
    'activate',
    inOrder.value[(inOrder.value.indexOf(props.active) + by + inOrder.value.length) % inOrder.value.length],
  );

useKeys('Reading', [
  {
    keys: ['ArrowLeft', 'ArrowRight'],
    label: 'Previous or next field',
    each: ['Previous field', 'Next field'],
    run: (i) => step(i ? 1 : -1),
  },
]);
</script>

<template>
  <main class="visit">
    <ViewBar :canvas="panes.get(active.id)?.canvas" :scale="scales.get(active.id) ?? 1">
      <div class="grow">
        <h2 class="clip" :title="titleOf(visit)">{{ titleOf(visit) }}</h2>
        <p class="clip small quiet">{{ details }}</p>
      </div>
    </ViewBar>
    <ReadingAids :model-value="aids" :without="unavailable" />
    <div class="fields">
      <div v-for="(column, i) in columns" :key="i" class="column">
        <FieldPane
          v-for="field in column"
          :key="field.id"
          :ref="(pane) => keep(field.id, pane)"
          :field
          :aids
          :visit="current && visit.fields.includes(field) ? visit : undefined"
          :caption="captionOf(field)"
          :active="field === active"
          :spot="spot?.fieldId === field.id ? spot.box : undefined"
          @shown="emit('shown', field.id)"
          @view="onView(field, $event)"
          @pointerdown="visit.fields.includes(field) && emit('activate', field)"
        />
      </div>
    </div>
    <slot />
  </main>
</template>

<style scoped>
.visit,
.column {
  display: flex;
  flex-direction: column;
}
.fields {
  flex: 1;
  display: flex;
}
.column {
  flex: 1;
  min-width: 0;
}
</style>
