<script setup lang="ts">
import { computed, reactive, shallowReactive } from 'vue';
import type { Box } from '../../shared/geometry.ts';
import { EYES, type Eye } from '../../shared/screening/eye.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import ViewBar from '../canvas/ViewBar.vue';
import type { Viewer } from '../canvas/viewer.ts';
import { toPhoto } from '../canvas/viewport.ts';
import { useKeys } from '../parts/keys.ts';
import { titleOf, type FieldView, type VisitView } from '../stores/visits.ts';
import FieldPane from './FieldPane.vue';

/** Fields of one eye that are on screen together. */
const PER_EYE = 2;
const AIDS = {
  grid: ['O', 'Rings'],
  ruler: ['L', 'Ruler'],
  lesions: ['K', 'Lesions'],
  enlarged: ['E', 'Enlarge'],
  previous: ['P', 'Previous'],
};

const props = defineProps<{ visit: VisitView; active: FieldView; spot?: { fieldId: number; box: Box } }>();
const emit = defineEmits<{ activate: [field: FieldView]; shown: [fieldId: number] }>();
// The model's marks are off at first: on healthy eyes they mislead readers more than they help.
const aids = reactive({ grid: false, ruler: false, lesions: false, enlarged: false, previous: false });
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
  const page = Math.floor(ofEye(props.visit.fields, active.eye).indexOf(active) / PER_EYE);
  return [...EYES, null].flatMap((eye) => {
    const fields = ofEye(props.visit.fields, eye);
    const start = Math.min(page, Math.ceil(fields.length / PER_EYE) - 1) * PER_EYE;
    return fields.length > 0 ? [fields.slice(start, start + PER_EYE)] : [];
  });
});

function captionOf(field: FieldView): string {
  if (!props.visit.fields.includes(field)) return `Previous visit, ${props.visit.previous?.date ?? ''}`;
  const eye = field.eye
    ? EYE_NAMES[field.eye] + (field.statedEye ? '' : ' (going by the disc)')
    : 'Which eye? Press [ for right, ] for left';
  const same = ofEye(props.visit.fields, field.eye);
  return `${eye}, ${same.indexOf(field) + 1} of ${same.length} · ${field.name}`;
}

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

useKeys('Visits', [
  { keys: ['ArrowLeft', 'ArrowRight'], label: 'Previous, next field', run: (i) => step(i ? 1 : -1) },
  ...Object.entries(AIDS).map(([aid, [key, label]]) => ({
    keys: [key],
    label,
    run: () => Object.assign(aids, { [aid]: !aids[aid as keyof typeof AIDS] }),
  })),
]);
</script>

<template>
  <main class="visit">
    <ViewBar :canvas="panes.get(active.id)?.canvas" :scale="scales.get(active.id) ?? 1">
      <strong class="grow clip"
        >{{ titleOf(visit) }} <span class="quiet">{{ visit.date }}</span></strong
      >
    </ViewBar>
    <div class="row aids">
      <button
        v-for="([key, label], aid) in AIDS"
        :key="aid"
        :aria-pressed="aids[aid]"
        :disabled="aid === 'previous' && !earlier"
        @click="aids[aid] = !aids[aid]"
      >
        {{ label }} <kbd>{{ key }}</kbd>
      </button>
      <span class="grow clip quiet small">← → choose the field, and with it the eye</span>
    </div>
    <div class="fields">
      <div v-for="(column, i) in columns" :key="i" class="column">
        <FieldPane
          v-for="field in column"
          :key="field.id"
          :ref="(pane) => keep(field.id, pane)"
          :field
          :aids
          :caption="captionOf(field)"
          :active="field === active"
          :spot="spot?.fieldId === field.id ? spot.box : undefined"
          @shown="emit('shown', field.id)"
          @view="onView(field, $event)"
          @pointerdown="visit.fields.includes(field) && emit('activate', field)"
        />
      </div>
    </div>
  </main>
</template>

<style scoped>
.visit,
.column {
  display: flex;
  flex-direction: column;
}
.aids {
  gap: 3px;
  padding: 0 10px 6px;
}
.aids button {
  padding: 3px 6px;
  font-size: 13px;
}
.aids span {
  text-align: right;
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
