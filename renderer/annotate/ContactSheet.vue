<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import { leastCertainFirst, type Candidate } from '../../shared/annotation/review.ts';
import { accept, erase, inTurn } from '../../shared/annotation/sheet.ts';
import type { Layer } from '../../shared/layers.ts';
import { sameMask, unionAll, type Mask } from '../../shared/masks/mask.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { percent } from '../project/wording.ts';
import { useLayers } from '../stores/layers.ts';
import type { PhotoEditor } from './photoEditor.ts';
import LesionTile from './LesionTile.vue';

/** As many as fit a small screen at once: nothing is accepted that was not in view. */
const PAGE = 32;
/** Longer than a double click, and shorter than anyone needs to look at a page. */
const GLANCE_MS = 700;

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor; waiting: Candidate[] }>();
const emit = defineEmits<{ close: [] }>();
const chosen = ref<Layer>(props.editor.layer);
const outlined = ref(true);
const enhanced = ref(true);
/** On any page. The candidates are made anew whenever their layer changes, so they match by their pixels. */
const marked = shallowRef<Candidate[]>([]);
const same = (a: Candidate, b: Candidate): boolean => a.layer === b.layer && sameMask(a.mask, b.mask);
const isRejected = (lesion: Candidate): boolean => marked.value.some((each) => same(each, lesion));
const rejected = computed(() => props.waiting.filter(isRejected));
const waitingIn = (layer: Layer): Candidate[] => props.waiting.filter((lesion) => lesion.layer === layer);
const layer = computed(
  () => [chosen.value, ...layerSet.lesions].find((each) => waitingIn(each).length > 0) ?? chosen.value,
);
const page = computed(() => waitingIn(layer.value).sort(leastCertainFirst).slice(0, PAGE));
const others = computed(() => page.value.filter((lesion) => !isRejected(lesion)));
const glanced = ref(false);
let lastClicked = 0;

watch(
  () => [layer.value, ...page.value.map(({ mask }) => mask[0])].join(),
  (_now, _before, onCleanup) => {
    glanced.value = false;
    lastClicked = 0;
    const timer = setTimeout(() => (glanced.value = true), GLANCE_MS);
    onCleanup(() => clearTimeout(timer));
  },
  { immediate: true },
);

function toggle(index: number, wholeRange: boolean): void {
  const lesion = page.value[index];
  const from = wholeRange ? lastClicked : index;
  marked.value =
    isRejected(lesion) && !wholeRange
      ? marked.value.filter((each) => !same(each, lesion))
      : [...marked.value, ...page.value.slice(Math.min(index, from), Math.max(index, from) + 1)];
  lastClicked = index;
}

function apply(accepted: Candidate[]): void {
  const edits = layerSet.lesions.flatMap((each) => {
    const joined = (lesions: Candidate[]): Mask =>
      unionAll(lesions.filter((lesion) => lesion.layer === each).map(({ mask }) => mask));
    const gone = joined(rejected.value);
    const kept = joined(accepted);
    return gone.length + kept.length > 0 ? [erase(each, gone), accept(each, kept)] : [];
  });
  const action = `Contact sheet: ${rejected.value.length} rejected, ${accepted.length} accepted`;
  if (props.editor.commit(action, inTurn(...edits))) marked.value = [];
}

/** A second click, or a key still held down, must not accept a page that has only just appeared. */
function acceptPage(): void {
  if (glanced.value) apply(others.value);
}

/** A lesion that was clicked has been judged, however the sheet is left. */
function close(): void {
  apply([]);
  emit('close');
}
</script>

<template>
  <ModalDialog
    title="Click each false lesion to reject it. Shift-click rejects a run of them."
    @close="close"
  >
    <div class="row">
      <button
        v-for="each in layerSet.lesions"
        :key="each"
        :aria-pressed="each === layer"
        :disabled="!waitingIn(each).length"
        @click="chosen = each"
      >
        {{ layerSet.name(each) }} {{ waitingIn(each).length }}
      </button>
      <span class="grow" />
      <label class="row"><input v-model="outlined" type="checkbox" /> Outlines</label>
      <label class="row"><input v-model="enhanced" type="checkbox" /> More contrast</label>
    </div>
    <div class="sheet">
      <button
        v-for="(lesion, i) in page"
        :key="lesion.mask[0]"
        class="tile"
        :aria-pressed="isRejected(lesion)"
        :aria-label="`Reject lesion ${i + 1}`"
        @click="toggle(i, $event.shiftKey)"
      >
        <LesionTile :photo="editor.photo" :lesion :outlined :enhanced />
        <span class="small">{{ isRejected(lesion) ? '✕ Reject' : percent(lesion.certainty) }}</span>
      </button>
      <p v-if="!page.length" class="centred quiet finished">No proposed lesion is waiting for review.</p>
    </div>
    <div class="row end">
      <button autofocus @click="close">
        {{ rejected.length ? `Reject ${rejected.length} and close` : 'Close' }}
      </button>
      <button :disabled="!rejected.length" @click="apply([])">Reject {{ rejected.length }}</button>
      <button
        class="primary accept"
        :aria-disabled="!glanced || !page.length"
        @click="acceptPage"
        @keydown.enter="$event.repeat && $event.preventDefault()"
      >
        Reject {{ rejected.length }} and accept the other {{ others.length }}
      </button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.sheet {
  display: grid;
  grid-template: repeat(4, 118px) / repeat(8, 118px);
  gap: 3px;
}
.finished {
  grid-area: 1 / 1 / -1 / -1;
}
/* Of one width, so that no other button moves under the pointer between two clicks. */
.accept {
  width: 280px;
}
.accept[aria-disabled='true'] {
  opacity: 0.5;
}
.tile {
  position: relative;
  padding: 0;
  line-height: 0;
  border: 3px solid transparent;
  background: none;
}
.tile[aria-pressed='true'],
.tile[aria-pressed='true']:hover {
  border-color: var(--urgent);
}
.tile span {
  position: absolute;
  left: 0;
  bottom: 0;
  padding: 0 4px;
  line-height: 1.4;
  background: #000b;
}
</style>
