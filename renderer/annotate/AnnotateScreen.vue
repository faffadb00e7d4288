<script setup lang="ts">
import { computed, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import type { Wash } from '../../shared/masks/compose.ts';
import { measure } from '../../shared/masks/mask.ts';
import { foveaMark, frameMark } from '../canvas/marks.ts';
import PhotoPane from '../canvas/PhotoPane.vue';
import { TOOLS } from '../canvas/tools/index.ts';
import { usePhoto } from '../canvas/usePhoto.ts';
import type { Viewer } from '../canvas/viewer.ts';
import type { Entry } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useDisplay } from '../stores/display.ts';
import { useDrafts } from '../stores/drafts.ts';
import { useEditor } from '../stores/editor.ts';
import { useSession } from '../stores/session.ts';
import ConsensusPanel from './ConsensusPanel.vue';
import CoverageMap from './CoverageMap.vue';
import { Desk } from './desk.ts';
import EditorLayers from './EditorLayers.vue';
import EditorStatus from './EditorStatus.vue';
import ReviewPanel from './ReviewPanel.vue';
import ToolStrip from './ToolStrip.vue';
import type { Focus } from './useWalk.ts';
import WorkingAs from './WorkingAs.vue';

const props = defineProps<{ entry: Entry }>();
const [session, dialogs, display, drafts, editor] = [
  useSession(),
  useDialogs(),
  useDisplay(),
  useDrafts(),
  useEditor(),
];
const pane = useTemplateRef('pane');
const { plain, shown, failure } = usePhoto(() => props.entry);
const editing = computed(() => {
  const { grader, blankStart } = session.state ?? {};
  return grader ? { role: editor.role, author: grader, blankStart: blankStart ?? false } : undefined;
});
onMounted(dialogs.ensureName);

// News from elsewhere, a finished analysis included, waits for the end of the gesture in hand.
const busy = ref(false);
const news = computed<unknown>((before) =>
  busy.value ? before : [props.entry.prediction?.id, drafts.versionOf(props.entry.id)].join(),
);
const { value: opened, failure: noLayers } = useLoaded(
  () => [props.entry.id, editing.value, news.value],
  async () => editing.value && drafts.open(props.entry, editing.value),
);
const desk = computed(() => opened.value && plain.value && new Desk(opened.value, plain.value));
const tool = computed(() => desk.value && TOOLS[editor.tool].make(desk.value));

function afterToolEvent(): void {
  busy.value = tool.value?.busy() ?? false;
}

function afterToolKey(): void {
  afterToolEvent();
  // Tools keep their own state, so nothing else tells the pane that they look different.
  pane.value?.viewer?.redrawMarks();
}

watch(() => editor.brushWidth, afterToolKey);

watch(tool, (_, previous) => {
  previous?.cancel();
  afterToolEvent();
});

/** The lesion or dispute that a review is at. */
const focus = shallowRef<Focus>();
watch(focus, (now, before) => {
  if (now && now.mask !== before?.mask && desk.value)
    pane.value?.viewer?.closeUp(measure(now.mask, desk.value.size.width).box);
});

const washes = computed<Wash[]>(() => {
  const sheet = desk.value?.shown;
  if (!sheet) return [];
  const own = display.washesOf((layer) => sheet.layers[layer].mask);
  // Under review, a fill would hide the very thing being judged.
  return focus.value ? (focus.value.washes ?? own.map((wash) => ({ ...wash, outline: true }))) : own;
});
const fovea = computed(() => {
  const suggested = opened.value?.othersFovea ?? props.entry.fovea;
  return desk.value?.shown.fovea ?? (editing.value?.blankStart ? null : suggested);
});
const marks = computed(() => {
  const framed = [...(desk.value?.selection ?? []), ...(focus.value ? [focus.value] : [])];

  return [
    ...framed.map(({ mask }) => frameMark(measure(mask, props.entry.width).box)),
    ...(fovea.value ? [foveaMark(fovea.value)] : []),
  ];
});

const view = shallowRef<{ viewer: Viewer }>();
</script>

<template>
  <PhotoPane
    ref="pane"
    :photo-id="entry.id"
    :name="entry.name"
    :photo="shown"
    :failure
    :washes
    :marks
    :tool
    @view="view = { viewer: $event }"
    @pointer="afterToolEvent"
  >
    <template #above><ToolStrip :desk :tool @key="afterToolKey" /></template>
    <template #below><EditorStatus :desk /></template>
  </PhotoPane>
  <aside class="side">
    <WorkingAs :entry />
    <section v-if="noLayers" class="caution" role="alert">
      The layers cannot be loaded. {{ noLayers }}
    </section>
    <section v-else-if="!editing">
      <button class="primary" @click="dialogs.askName">Enter your name to annotate</button>
    </section>
    <template v-if="desk">
      <EditorLayers :desk :entry />
      <ConsensusPanel v-if="editor.role === 'consensus'" :desk @focus="focus = $event" />
      <ReviewPanel v-else :desk @focus="focus = $event" />
      <CoverageMap :desk :view />
    </template>
  </aside>
</template>
