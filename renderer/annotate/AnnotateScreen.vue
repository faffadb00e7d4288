<script setup lang="ts">
import { computed, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { allowsConsensus, ownerOf, type Editing } from '../../shared/annotation/owner.ts';
import { basisFor } from '../../shared/decisions/masks.ts';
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
import { useEditorChoices } from '../stores/editor.ts';
import { useLayers } from '../stores/layers.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import CommentsPanel from './CommentsPanel.vue';
import CoverageMap from './CoverageMap.vue';
import DifferencesPanel from './DifferencesPanel.vue';
import EditorLayers from './EditorLayers.vue';
import EditorStatus from './EditorStatus.vue';
import { PhotoEditor } from './photoEditor.ts';
import ReviewPanel from './ReviewPanel.vue';
import type { SavedDraft } from './savedDraft.ts';
import ToolStrip from './ToolStrip.vue';
import { usePins } from './usePins.ts';
import type { Focus } from './useWalk.ts';
import WorkingAs from './WorkingAs.vue';

const layerSet = useLayers();
const props = defineProps<{ entry: Entry }>();
const session = useSession();
const dialogs = useDialogs();
const display = useDisplay();
const drafts = useDrafts();
const choices = useEditorChoices();
const pane = useTemplateRef('pane');
const { plain, shown, failure } = usePhoto(() => props.entry, {
  alsoPrepare: async (next) => editing.value && drafts.prepare(next, editing.value, startsBlank(next)),
});
const pins = usePins(() => props.entry);
onMounted(dialogs.ensureName);

watch(
  () => choices.role === 'consensus' && !(allowsConsensus(props.entry.layers) && session.allows('arbitrate')),
  (senseless) => {
    if (!senseless) return;
    choices.role = 'annotator';
    useNotices().show({
      tone: 'info',
      text: `${session.allows('arbitrate') ? 'This photo has no masks to settle' : 'An arbitrator makes the consensus'}, so you are now working on your own layers.`,
    });
  },
  { immediate: true, flush: 'sync' },
);

const startsBlank = ({ blind }: Entry): boolean => blind.model || Boolean(session.state?.blankStart);
const blankStart = computed(() => startsBlank(props.entry));
const editing = computed((): Editing | undefined => {
  const author = session.state?.grader;
  return author ? { role: choices.role, author } : undefined;
});
const draftKey = (): string => JSON.stringify([props.entry.id, editing.value]);
const openDraft = async (): Promise<SavedDraft | undefined> =>
  editing.value && drafts.open(props.entry, editing.value, blankStart.value);
const { value: work, failure: noLayers } = useLoaded(draftKey, openDraft);

/** Changes whenever the open draft has something to take in. */
function outsideChanges(): string {
  const { id, prediction, layers: heads } = props.entry;
  const who = editing.value;
  const others =
    who && layerSet.codes.map((layer) => basisFor({ layer, ...ownerOf(who, layer, heads) }, heads));
  return JSON.stringify([prediction?.id, blankStart.value, drafts.versionOf(id), others]);
}
// The editor stays as it is meanwhile, so a gesture, a review or a contact sheet goes on.
watch([draftKey, outsideChanges], async ([key], [previousKey]) => {
  if (key === previousKey) await openDraft();
});

const editor = computed(() => work.value && plain.value && new PhotoEditor(work.value, plain.value));
watch(
  () => work.value?.loaded.value,
  () => editor.value?.sync(),
  { flush: 'sync' },
);

const tool = computed(() => pins.tool.value ?? (editor.value && TOOLS[choices.tool].make(editor.value)));
watch(tool, (_, previous) => previous?.cancel());

/** Tools keep their own state, so nothing else tells the pane that they look different. */
const redrawTool = (): void => pane.value?.viewer?.redrawMarks();
watch(() => choices.brushWidth, redrawTool);

const comparing = ref(false);
watch(editor, () => (comparing.value = false));

/** The lesion or dispute that a review is at. */
const focus = shallowRef<Focus>();
watch(focus, (now, before) => {
  if (now && now.mask !== before?.mask && editor.value)
    pane.value?.viewer?.closeUp(measure(now.mask, editor.value.size.width).box);
});

const washes = computed<Wash[]>(() => {
  const sheet = editor.value?.shown;
  if (!sheet) return [];
  const own = display.washesOf((layer) => sheet.layers[layer].mask);
  // Under review, a fill would hide the very thing being judged.
  return focus.value ? (focus.value.washes ?? own.map((wash) => ({ ...wash, outline: true }))) : own;
});
const fovea = computed(() => {
  const suggested = editor.value?.loaded.othersFovea ?? props.entry.fovea;
  return editor.value?.shown.fovea ?? (blankStart.value ? null : suggested);
});
const marks = computed(() => {
  const framed = [...(editor.value?.selection ?? []), ...(focus.value ? [focus.value] : [])];

  return [
    ...framed.map(({ mask }) => frameMark(measure(mask, props.entry.width).box)),
    ...pins.marks.value,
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
  >
    <template #above><ToolStrip :editor :tool @key="redrawTool" /></template>
    <template #below><EditorStatus :editor /></template>
  </PhotoPane>
  <aside class="side" aria-label="Annotation" tabindex="0">
    <WorkingAs :entry />
    <section v-if="noLayers" class="caution" role="alert">
      The layers cannot be loaded. {{ noLayers }}
    </section>
    <section v-else-if="!editing">
      <button class="primary" @click="dialogs.askName">Enter your name to annotate</button>
    </section>
    <CommentsPanel :entry :pins @show="pane?.viewer?.closeUp($event)" />
    <template v-if="editor">
      <EditorLayers :editor :entry @differences="comparing = true" />
      <DifferencesPanel
        v-if="editor.inConsensus || comparing"
        :editor
        :disc-diameter="entry.disc?.diameter"
        @focus="focus = $event"
        @done="comparing = false"
      />
      <ReviewPanel v-else :editor @focus="focus = $event" />
      <CoverageMap :editor :view />
    </template>
  </aside>
</template>
