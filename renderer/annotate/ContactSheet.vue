<script setup lang="ts">
import { computed, ref, shallowReactive, watch } from 'vue';
import { leastCertainFirst, type Candidate } from '../../shared/annotation/review.ts';
import { accept, erase, inTurn } from '../../shared/annotation/sheet.ts';
import { LAYER_NAMES, LESIONS, type Layer } from '../../shared/layers.ts';
import { unionAll, type Mask } from '../../shared/masks/mask.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { percent } from '../project/wording.ts';
import type { Desk } from './desk.ts';
import LesionTile from './LesionTile.vue';

/** As many as fit a small screen at once: nothing is accepted that was not in view. */
const PAGE = 32;

const props = defineProps<{ desk: Desk; waiting: Candidate[] }>();
const emit = defineEmits<{ close: [] }>();
const chosen = ref<Layer>(props.desk.layer);
const outlined = ref(true);
const enhanced = ref(true);
const rejected = shallowReactive(new Set<Candidate>());
const waitingIn = (layer: Layer): Candidate[] => props.waiting.filter((lesion) => lesion.layer === layer);
const layer = computed(
  () => [chosen.value, ...LESIONS].find((each) => waitingIn(each).length > 0) ?? chosen.value,
);
const page = computed(() => waitingIn(layer.value).sort(leastCertainFirst).slice(0, PAGE));
let lastClicked = 0;

watch(page, () => {
  rejected.clear();
  if (props.waiting.length === 0) emit('close');
});

function toggle(index: number, wholeRange: boolean): void {
  if (wholeRange)
    for (const lesion of page.value.slice(Math.min(index, lastClicked), Math.max(index, lastClicked) + 1))
      rejected.add(lesion);
  else if (!rejected.delete(page.value[index])) rejected.add(page.value[index]);
  lastClicked = index;
}

function apply(acceptRest: boolean): void {
  const joined = (lesions: Candidate[]): Mask => unionAll(lesions.map(({ mask }) => mask));
  const kept = acceptRest ? page.value.filter((lesion) => !rejected.has(lesion)) : [];
  const action = `Contact sheet: ${rejected.size} rejected, ${kept.length} accepted`;
  props.desk.commit(
    action,
    inTurn(erase(layer.value, joined([...rejected])), accept(layer.value, joined(kept))),
  );
}
</script>

<template>
  <ModalDialog title="Click the lesions to reject; Shift-click for a run of them" @close="emit('close')">
    <div class="row">
      <button
        v-for="each in LESIONS"
        :key="each"
        :aria-pressed="each === layer"
        :disabled="!waitingIn(each).length"
        @click="chosen = each"
      >
        {{ LAYER_NAMES[each] }} {{ waitingIn(each).length }}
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
        :aria-pressed="rejected.has(lesion)"
        :aria-label="`Reject lesion ${i + 1}`"
        @click="toggle(i, $event.shiftKey)"
      >
        <LesionTile :photo="desk.photo" :lesion :outlined :enhanced />
        <span class="small">{{ rejected.has(lesion) ? '✕ Reject' : percent(lesion.certainty) }}</span>
      </button>
    </div>
    <div class="row end">
      <button autofocus @click="emit('close')">Close</button>
      <button :disabled="!rejected.size" @click="apply(false)">Reject {{ rejected.size }}</button>
      <button class="primary" :disabled="!page.length" @click="apply(true)">
        Reject {{ rejected.size }} and accept the other {{ page.length - rejected.size }}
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
