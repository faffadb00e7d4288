<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { leastCertainFirst, unreviewed, type Candidate } from '../../shared/annotation/review.ts';
import { erase, paint, reclassify, type Edit } from '../../shared/annotation/sheet.ts';
import { byKey, type Layer } from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import { overlaps, unionAll, type Mask } from '../../shared/masks/mask.ts';
import { useKeys } from '../parts/keys.ts';
import { percent } from '../project/wording.ts';
import { useEditorChoices } from '../stores/editor.ts';
import ContactSheet from './ContactSheet.vue';
import type { PhotoEditor } from './photoEditor.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLayers } from '../stores/layers.ts';
import { useWalk, type Focus } from './useWalk.ts';

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor }>();
const emit = defineEmits<{ focus: [focus: Focus | undefined] }>();
const choices = useEditorChoices();
const showSheet = ref(false);
// One for each layer, so that an edit looks again only at its own.
const waitingIn = byKey(layerSet.lesions, (layer) => {
  const state = computed(() => props.editor.sheet.layers[layer]);
  return computed(() => {
    const map = props.editor.loaded.proposal[layer]?.map;
    return map ? unreviewed(layer, state.value, map, props.editor.size) : [];
  });
});
const waiting = computed(() =>
  layerSet.lesions
    .filter((layer) => props.editor.pickable().includes(layer))
    .flatMap((layer) => waitingIn[layer].value),
);

const { current, place, toggle, decided } = useWalk({
  title: 'Review',
  open: () => waiting.value.toSorted(leastCertainFirst),
  isOpen({ layer, mask }) {
    const state = props.editor.sheet.layers[layer];
    return overlaps(mask, state.mask) && !overlaps(mask, state.touched);
  },
  subject: () => props.editor.loaded.proposal.MA,
  onLeave: () => emit('focus', undefined),
});
watch(current, (candidate) => {
  if (candidate) choices.layer = candidate.layer;
  emit('focus', candidate);
});

/** The lesion may have been redrawn, or already moved to another class, since the review began. */
function asItIsNow({ layer: proposedAs, mask }: Candidate): { layer: Layer; mask: Mask } {
  const { sheet, size } = props.editor;
  const movedTo = layerSet.lesions.find(
    (layer) => overlaps(mask, sheet.layers[layer].mask) && overlaps(mask, sheet.layers[layer].touched),
  );
  const layer = overlaps(mask, sheet.layers[proposedAs].mask) ? proposedAs : (movedTo ?? proposedAs);
  const parts = components(sheet.layers[layer].mask, size.width).filter((part) => overlaps(part, mask));
  // Only the moved pixels: the lesion may since have joined one that was there already.
  return { layer, mask: parts.length > 0 && layer === proposedAs ? unionAll(parts) : mask };
}

function decide(action: string, edit: (layer: Layer, mask: Mask) => Edit): void {
  if (!current.value) return;
  const { layer, mask } = asItIsNow(current.value);
  if (props.editor.commit(action, edit(layer, mask))) decided();
}

const keep = (): void => decide('Accepted', paint);
const reject = (): void => decide('Rejected', erase);
const moveTo = (to: Layer): void => decide(`Moved to ${to}`, (from, mask) => reclassify(from, to, mask));
const kinds = layerSet.keyed.filter(({ layer }) => layerSet.lesions.includes(layer));
const when = (): boolean => current.value !== undefined;

useKeys('Review', [
  { keys: ['Enter'], label: 'Accept the lesion', run: keep, when },
  { keys: ['X', 'Delete'], label: 'Reject the lesion', run: reject, when },
  {
    keys: kinds.map(({ key }) => key),
    label: 'Change its kind',
    each: kinds.map(({ layer }) => `Move it to ${layerSet.lowerName(layer)}`),
    run: (i) => moveTo(kinds[i].layer),
    when,
  },
  { keys: ['C'], label: 'Review lesions on a contact sheet', run: () => (showSheet.value = true) },
]);
</script>

<template>
  <section aria-label="Review" @click.capture="dropRepeatedClick">
    <template v-if="current">
      <p class="row">
        <strong class="grow">{{ layerSet.name(current.layer) }}, {{ percent(current.certainty) }}</strong>
        <span class="quiet">{{ place }}</span>
      </p>
      <div class="row">
        <button class="grow" @click="keep">Accept <kbd>Enter</kbd></button>
        <button class="grow" @click="reject">Reject <kbd>X</kbd></button>
      </div>
      <div class="row wrap classes">
        <button
          v-for="layer in layerSet.lesions"
          :key="layer"
          class="grow"
          :title="`It belongs to: ${layerSet.name(layer)}`"
          @click="moveTo(layer)"
        >
          {{ layer }} <kbd v-if="layerSet.table[layer].key">{{ layerSet.table[layer].key }}</kbd>
        </button>
      </div>
      <button @click="toggle">Stop reviewing <kbd>Q</kbd></button>
    </template>
    <template v-else-if="waiting.length">
      <h2>{{ waiting.length }} proposed, not reviewed</h2>
      <div class="row">
        <button class="grow" @click="toggle">Review <kbd>Q</kbd></button>
        <button @click="showSheet = true">Contact sheet <kbd>C</kbd></button>
      </div>
    </template>
    <p v-else class="quiet small">No proposed lesion is waiting for review.</p>
    <ContactSheet v-if="showSheet" :editor :waiting @close="showSheet = false" />
  </section>
</template>

<style scoped>
.classes {
  gap: 4px;
}
.classes button {
  padding-inline: 0;
}
</style>
