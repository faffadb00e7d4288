<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue';
import { maskDecision } from '../../shared/decisions/masks.ts';
import { STATE_NAMES } from '../../shared/decisions/wording.ts';
import { figure } from '../../shared/evaluation.ts';
import type { Box } from '../../shared/geometry.ts';
import { byKey, type Layer } from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import { dice, intersect, measure, overlaps, subtract, type Mask } from '../../shared/masks/mask.ts';
import CommentsPanel from '../annotate/CommentsPanel.vue';
import LayerDecision from '../annotate/LayerDecision.vue';
import { usePins } from '../annotate/usePins.ts';
import { shapeMarks } from '../canvas/marks.ts';
import PhotoPane from '../canvas/PhotoPane.vue';
import { usePhoto } from '../canvas/usePhoto.ts';
import type { Entry } from '../engine/client.ts';
import { loadLayers, proposalOf } from '../engine/pictures.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { stateTone } from '../project/wording.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useLayers } from '../stores/layers.ts';
import { useSession } from '../stores/session.ts';

const COLOURS = { first: '#00e5ff', second: '#f4ff2e', both: '#2233ff' };
const SHAPES = ['circle', 'square'] as const;

interface Side {
  name: string;
  masks: Partial<Record<Layer, Mask>>;
}

const layerSet = useLayers();
const props = defineProps<{ entry: Entry }>();
const session = useSession();
const choices = useEditorChoices();
const { shown: photo, failure } = usePhoto(() => props.entry);
const pane = useTemplateRef('pane');
const pins = usePins(() => props.entry);
const chosen = ref<(string | undefined)[]>([undefined, undefined]);

const { value: sides, failure: noLayers } = useLoaded(
  () => [
    props.entry.id,
    props.entry.prediction?.id,
    props.entry.layers,
    session.state?.blankStart,
    props.entry.blind,
  ],
  async (): Promise<Side[]> => {
    const [{ layers }, proposal] = await Promise.all([
      loadLayers(props.entry, ''),
      proposalOf(session.state?.blankStart ? { ...props.entry, prediction: null } : props.entry),
    ]);
    const people = [...new Set(layers.map(({ annotator }) => annotator))].map((name) => ({
      name,
      masks: Object.fromEntries(
        layers.filter(({ annotator }) => annotator === name).map(({ layer, mask }) => [layer, mask]),
      ),
    }));
    const model = {
      name: 'The model',
      masks: Object.fromEntries(Object.entries(proposal).map(([layer, proposed]) => [layer, proposed?.mask])),
    };
    return proposal.MA ? [...people, model] : people;
  },
);
const decisions = computed(() => byKey(layerSet.codes, (layer) => maskDecision(props.entry.layers, layer)));
/** Until the user chooses, those whose work keeps a layer from being final come first. */
const atIssue = computed(() =>
  Object.values(decisions.value)
    .flatMap(({ passedOver }) => passedOver)
    .filter(({ reason }) => ['disputed', 'outOfDate', 'awaitsRuling'].includes(reason))
    .map(({ author }) => author),
);
const pair = computed(() => {
  const rank = ({ name }: Side): number =>
    atIssue.value.includes(name) ? atIssue.value.indexOf(name) : atIssue.value.length;
  const all = (sides.value ?? []).toSorted((a, b) => rank(a) - rank(b));
  if (all.length < 2) return undefined;
  const first = all.find(({ name }) => name === chosen.value[0]) ?? all[0];
  const others = all.filter((side) => side !== first);
  return [first, others.find(({ name }) => name === chosen.value[1]) ?? others[0]];
});

/** The lesions of one mask that the other does not touch. */
const alone = (own: Mask, other: Mask): Mask[] =>
  components(own, props.entry.width).filter((lesion) => !overlaps(lesion, other));

// Each photo opens on a layer that is in dispute, if it has one.
watch(
  () => props.entry.id,
  () => {
    const unsettled = layerSet.codes.filter((layer) =>
      ['disputed', 'outOfDate'].includes(decisions.value[layer].state),
    );
    if (!unsettled.includes(choices.layer)) choices.layer = unsettled.at(0) ?? choices.layer;
  },
  { immediate: true },
);

const rows = computed(() =>
  layerSet.codes.map(
    (layer): { layer: Layer; dice?: number | null; onlyFirst?: number; onlySecond?: number } => {
      const [a, b] = pair.value?.map(({ masks }) => masks[layer]) ?? [];
      // A layer that someone has not annotated is not an empty one.
      if (!a || !b) return { layer };
      const counts = layerSet.lesions.includes(layer) && {
        onlyFirst: alone(a, b).length,
        onlySecond: alone(b, a).length,
      };
      return { layer, dice: dice(a, b), ...counts };
    },
  ),
);
const washes = computed(() => {
  const [a, b] = pair.value?.map(({ masks }) => masks[choices.layer]) ?? [];
  if (!a || !b) return [];
  const parts = [
    [intersect(a, b), COLOURS.both],
    [subtract(a, b), COLOURS.first],
    [subtract(b, a), COLOURS.second],
  ] as const;
  return parts.map(([mask, colour]) => ({ mask, colour, outline: false }));
});

const marks = computed(() => {
  const [a, b] = pair.value?.map(({ masks }) => masks[choices.layer]) ?? [];
  if (!a || !b || !layerSet.lesions.includes(choices.layer)) return [];
  const boxes = (own: Mask, other: Mask): Box[] =>
    alone(own, other).map((lesion) => measure(lesion, props.entry.width).box);
  return [
    shapeMarks(boxes(a, b), SHAPES[0], COLOURS.first),
    shapeMarks(boxes(b, a), SHAPES[1], COLOURS.second),
  ];
});

function choose(side: number, { target }: Event): void {
  if (!(target instanceof HTMLSelectElement)) return;
  chosen.value[side] = target.value;
  target.blur();
}

useKeys('Compare', [
  {
    keys: layerSet.keyed.map(({ key }) => key),
    label: 'Choose the layer',
    each: layerSet.keyed.map(({ layer }) => `Compare ${layerSet.lowerName(layer)}`),
    run: (i) => (choices.layer = layerSet.keyed[i].layer),
  },
]);
</script>

<template>
  <PhotoPane
    :photo-id="entry.id"
    :name="entry.name"
    :photo
    :failure
    :washes
    :marks="[...marks, ...pins.marks.value]"
    :tool="pins.tool.value"
    ref="pane"
  />
  <aside class="side" aria-label="Comparison" tabindex="0">
    <section v-if="noLayers" class="caution" role="alert">
      The layers cannot be loaded. {{ noLayers }}
    </section>
    <template v-else-if="pair">
      <section>
        <h2>Who marked what</h2>
        <label v-for="(side, i) in pair" :key="i" class="row">
          <span
            class="swatch"
            :class="SHAPES[i]"
            :style="{ borderColor: i ? COLOURS.second : COLOURS.first }"
          />
          Only
          <select class="grow" :value="side.name" @change="choose(i, $event)">
            <option v-for="{ name } in sides" :key="name">{{ name }}</option>
          </select>
        </label>
        <p class="row"><span class="swatch" :style="{ background: COLOURS.both }" /> Both</p>
      </section>
      <section>
        <table class="small">
          <tr>
            <th>Layer</th>
            <th>Dice</th>
            <th v-for="(side, i) in pair" :key="i">
              <span
                class="swatch"
                :class="SHAPES[i]"
                :style="{ borderColor: i ? COLOURS.second : COLOURS.first }"
              />
              <span class="for-screen-readers">Lesions marked only by {{ side.name }}</span>
            </th>
          </tr>
          <tr v-for="row in rows" :key="row.layer">
            <td>
              <button
                class="plain small"
                :aria-pressed="row.layer === choices.layer"
                @click="choices.layer = row.layer"
              >
                {{ layerSet.name(row.layer) }}
              </button>
              <p
                v-if="decisions[row.layer].state !== 'none'"
                class="state"
                :class="stateTone(decisions[row.layer].state)"
              >
                {{ STATE_NAMES[decisions[row.layer].state] }}
              </p>
            </td>
            <td v-if="row.dice === undefined" colspan="3" class="quiet">Not in both</td>
            <template v-else>
              <td>{{ figure(row.dice, 2) }}</td>
              <td>{{ row.onlyFirst }}</td>
              <td>{{ row.onlySecond }}</td>
            </template>
          </tr>
        </table>
        <p class="quiet small">
          Dice is the overlap: 1 means identical masks. The last two columns count the lesions that only one
          side marked.
        </p>
      </section>
      <section>
        <h2>{{ layerSet.name(choices.layer) }}</h2>
        <LayerDecision :heads="entry.layers" :layer="choices.layer" />
      </section>
    </template>
    <section v-else-if="sides" class="quiet">
      There is nothing to compare yet. Annotate this photo, or import masks or a work package.
    </section>
    <CommentsPanel :entry :pins @show="pane?.viewer?.closeUp($event)" />
  </aside>
</template>

<style scoped>
.circle,
.square {
  border: 2px solid;
}
.square {
  border-radius: 0;
}
td {
  padding: 1px 6px 1px 0;
  vertical-align: middle;
}
.state {
  padding-left: 9px;
}
</style>
