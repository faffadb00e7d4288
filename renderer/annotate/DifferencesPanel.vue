<script setup lang="ts">
import { computed, onMounted, watch } from 'vue';
import type { Candidate } from '../../shared/annotation/review.ts';
import { settle as voteOn, SMALLEST_DISPUTE } from '../../shared/annotation/settle.ts';
import { inTurn, paint, replace } from '../../shared/annotation/sheet.ts';
import { isVoter } from '../../shared/decisions/masks.ts';
import { area, EMPTY, intersect, subtract, type Mask } from '../../shared/masks/mask.ts';
import { useKeys } from '../parts/keys.ts';
import { useEditorChoices } from '../stores/editor.ts';
import type { PhotoEditor } from './photoEditor.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLayers } from '../stores/layers.ts';
import { useSession } from '../stores/session.ts';
import { useWalk, type Focus } from './useWalk.ts';

const COLOURS = ['#00e5ff', '#f0e442', '#3d5afe', '#ff9de0', '#00b070', '#ffffff'];
/** Above this share of agreement, annotators mean the same lesion and differ only on its edge. */
const SAME_LESION = 0.5;

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor; discDiameter?: number }>();
const emit = defineEmits<{ focus: [focus: Focus | undefined]; done: [] }>();
const choices = useEditorChoices();
const { inConsensus } = props.editor;
const title = inConsensus ? 'Consensus' : 'Differences';
const open = computed(() =>
  (inConsensus ? props.editor.pickable() : [choices.layer]).flatMap((layer) =>
    props.editor.differences(layer),
  ),
);
const close = computed(() => open.value.filter(({ certainty }) => certainty >= SAME_LESION));

const { current, place, toggle, decided } = useWalk({
  title,
  open: () => open.value.toSorted((a, b) => area(b.mask) - area(a.mask)),
  isOpen: (dispute) => props.editor.stillDiffers(dispute),
  // The places themselves may be different once someone's mask has changed.
  subject: () => layerSet.codes.flatMap((layer) => props.editor.basisOf(layer)).join(),
  onLeave: () => emit('focus', undefined),
});
// On a person's own layers, the panel is there for one look through the active layer.
if (!inConsensus) {
  onMounted(toggle);
  watch(current, (dispute) => dispute ?? emit('done'));
}

const opinions = computed(() => {
  const dispute = current.value;
  if (!dispute) return [];
  return props.editor
    .others(dispute.layer)
    .slice(0, COLOURS.length)
    .map(({ annotator, mask }, i) => ({
      annotator,
      mask,
      here: intersect(mask, dispute.mask),
      colour: COLOURS[i],
    }));
});

watch([current, () => props.editor.shown], ([dispute, sheet]) => {
  if (dispute) choices.layer = dispute.layer;
  const theirs = opinions.value.map(({ mask, colour }) => ({ mask, colour, outline: true }));
  emit(
    'focus',
    dispute && {
      ...dispute,
      washes: [{ mask: sheet.layers[dispute.layer].mask, colour: '#000000', outline: true }, ...theirs],
    },
  );
});

function settle(action: string, shape: (dispute: Candidate) => Mask): void {
  const dispute = current.value;
  if (dispute && props.editor.commit(action, replace(dispute.layer, dispute.mask, shape(dispute)))) decided();
}

function take(index: number): void {
  const opinion = opinions.value.at(index);
  if (opinion) settle(`Took the version of ${opinion.annotator}`, () => opinion.here);
}

const takeAll = (): void => settle('Took all that anyone marked', ({ mask }) => mask);
const takeNone = (): void => settle('Settled as no lesion', () => EMPTY);
const asDrawn = (): void =>
  settle('Settled as drawn', ({ layer, mask }) => intersect(props.editor.sheet.layers[layer].mask, mask));
const joinClose = (): unknown =>
  props.editor.commit(
    'Joined the outlines that mostly agree',
    inTurn(...close.value.map(({ layer, mask }) => paint(layer, mask))),
  );
/** Leaves only the places where people differ on whether a lesion is there, or on its class. */
function voteOnTheRest(): void {
  const { sheet, loaded, table, size: photo } = props.editor;
  const ballots = loaded.layers.filter(isVoter);
  const smallest = useSession().project?.design.smallestDispute ?? SMALLEST_DISPUTE;
  const voting = { method: 'majority', table, photo, discDiameter: props.discDiameter, smallest } as const;
  const edits = [...new Set(open.value.map(({ layer }) => layer))].map((layer) => {
    const { mask, settled } = voteOn(layer, ballots, voting);
    const region = subtract(settled, sheet.layers[layer].touched);
    return replace(layer, region, intersect(mask, region));
  });
  props.editor.commit('Settled outlines by majority vote', inTurn(...edits));
}
const when = (): boolean => current.value !== undefined;

useKeys(title, [
  {
    keys: COLOURS.map((_, i) => String(i + 1)),
    label: "Take that person's version",
    each: ["Take the first person's version", "Take the second person's version"],
    run: take,
    when,
  },
  { keys: ['Enter'], label: 'Take all that anyone marked', run: takeAll, when },
  { keys: ['X'], label: 'No lesion here', run: takeNone, when },
  { keys: ['Shift+Enter'], label: 'Keep what you have drawn', run: asDrawn, when },
]);
</script>

<template>
  <section aria-label="Differences" @click.capture="dropRepeatedClick">
    <template v-if="current">
      <p class="row">
        <strong class="grow">{{ layerSet.name(current.layer) }}</strong>
        <span class="quiet">{{ place }}</span>
      </p>
      <button
        v-for="({ annotator, here, colour }, i) in opinions"
        :key="annotator"
        class="row"
        @click="take(i)"
      >
        <span class="swatch" :style="{ background: colour }" />
        <span class="grow clip who">{{ annotator }}</span>
        <span class="quiet">{{ here.length ? `${area(here)} px` : 'nothing' }}</span> <kbd>{{ i + 1 }}</kbd>
      </button>
      <div class="row choices">
        <button class="grow" @click="takeAll">All <kbd>Enter</kbd></button>
        <button class="grow" @click="takeNone">None <kbd>X</kbd></button>
        <button class="grow" title="The black outline, which you can edit (Shift+Enter)" @click="asDrawn">
          As drawn
        </button>
      </div>
      <button @click="toggle">Stop <kbd>Q</kbd></button>
    </template>
    <template v-else-if="open.length">
      <h2>{{ open.length }} {{ open.length === 1 ? 'difference' : 'differences' }} to settle</h2>
      <button @click="toggle">Settle one by one <kbd>Q</kbd></button>
      <button
        v-if="inConsensus"
        title="Only disputes over whether a lesion is there, or its class, are left"
        @click="voteOnTheRest"
      >
        Settle outlines by vote
      </button>
      <button v-if="close.length" @click="joinClose">Join the {{ close.length }} that mostly agree</button>
    </template>
    <p v-else class="quiet small">No differences are open on the layers shown.</p>
  </section>
</template>

<style scoped>
.who {
  text-align: left;
}
.choices {
  gap: 4px;
}
.choices button {
  padding-inline: 0;
}
</style>
