<script setup lang="ts">
import { computed, ref } from 'vue';
import { maskDecision } from '../../shared/decisions/masks.ts';
import { STATE_NAMES } from '../../shared/decisions/wording.ts';
import { figure } from '../../shared/evaluation.ts';
import { byKey, isLesion, LAYER_NAMES, LAYERS, type Layer } from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import { dice, intersect, overlaps, subtract, type Mask } from '../../shared/masks/mask.ts';
import LayerDecision from '../annotate/LayerDecision.vue';
import PhotoPane from '../canvas/PhotoPane.vue';
import { usePhoto } from '../canvas/usePhoto.ts';
import type { Entry } from '../engine/client.ts';
import { loadLayers, proposalOf } from '../engine/pictures.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { stateTone } from '../project/wording.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useSession } from '../stores/session.ts';

const COLOURS = { first: '#00e5ff', second: '#3d5afe', both: '#ffffff' };

interface Side {
  name: string;
  masks: Partial<Record<Layer, Mask>>;
}

const props = defineProps<{ entry: Entry }>();
const session = useSession();
const choices = useEditorChoices();
const { shown: photo, failure } = usePhoto(() => props.entry);
const chosen = ref<(string | undefined)[]>([undefined, undefined]);

const { value: sides, failure: noLayers } = useLoaded(
  () => [props.entry.id, props.entry.prediction?.id, props.entry.layers, session.state?.blankStart],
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
      masks: Object.fromEntries(Object.entries(proposal).map(([layer, { mask }]) => [layer, mask])),
    };
    return proposal.MA ? [...people, model] : people;
  },
);
const decisions = computed(() => byKey(LAYERS, (layer) => maskDecision(props.entry.layers, layer)));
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

const rows = computed(() =>
  LAYERS.map((layer) => {
    const [a, b] = pair.value?.map(({ masks }) => masks[layer]) ?? [];
    // A layer that someone has not annotated is not an empty one.
    if (!a || !b) return { layer };
    const alone = (own: Mask, other: Mask): number | undefined =>
      isLesion(layer)
        ? components(own, props.entry.width).filter((lesion) => !overlaps(lesion, other)).length
        : undefined;
    return { layer, dice: dice(a, b), onlyFirst: alone(a, b), onlySecond: alone(b, a) };
  }),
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

function choose(side: number, { target }: Event): void {
  if (!(target instanceof HTMLSelectElement)) return;
  chosen.value[side] = target.value;
  target.blur();
}

useKeys('Compare', [
  {
    keys: LAYERS.map((_, i) => String(i + 1)),
    label: 'Layer to show',
    run: (i) => (choices.layer = LAYERS[i]),
  },
]);
</script>

<template>
  <PhotoPane :photo-id="entry.id" :name="entry.name" :photo :failure :washes :marks="[]" />
  <aside class="side">
    <section v-if="noLayers" class="caution" role="alert">
      The layers cannot be loaded. {{ noLayers }}
    </section>
    <template v-else-if="pair">
      <section>
        <h2>Compare</h2>
        <label v-for="(side, i) in pair" :key="i" class="row">
          <span class="swatch" :style="{ background: i ? COLOURS.second : COLOURS.first }" /> Only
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
                role="img"
                :aria-label="`Lesions marked only by ${side.name}`"
                :style="{ background: i ? COLOURS.second : COLOURS.first }"
              />
            </th>
          </tr>
          <tr v-for="row in rows" :key="row.layer">
            <td>
              <button
                class="plain"
                :aria-pressed="row.layer === choices.layer"
                @click="choices.layer = row.layer"
              >
                {{ LAYER_NAMES[row.layer] }}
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
        <p class="quiet small">The last two columns count the lesions that only one side marked.</p>
      </section>
      <section>
        <h2>{{ LAYER_NAMES[choices.layer] }}</h2>
        <LayerDecision :heads="entry.layers" :layer="choices.layer" />
      </section>
    </template>
    <section v-else-if="sides" class="quiet">
      There is nothing to compare yet. Annotate this photo, or import masks or a work package.
    </section>
  </aside>
</template>

<style scoped>
td {
  padding: 1px 6px 1px 0;
  vertical-align: middle;
}
.state {
  padding-left: 7px;
}
td button {
  padding: 3px 6px;
}
</style>
