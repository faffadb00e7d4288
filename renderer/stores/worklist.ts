import { defineStore } from 'pinia';
import { computed, ref, shallowReactive, shallowRef } from 'vue';
import { risk } from '../../shared/grading.ts';
import { api, type Answers, type Entry } from '../engine/client.ts';

const riskOf = (entry: Entry): number => risk(entry.prediction?.findings ?? null);

export const useWorklist = defineStore('worklist', () => {
  const byId = shallowReactive(new Map<number, Entry>());
  const refused = shallowRef<Answers['project']['worklist']['refused']>([]);
  const selectedId = ref<number>();
  /** Chosen for export. */
  const ticked = shallowReactive(new Set<number>());
  /** Photos to grade first, in this order, for the model to learn from. */
  const queue = shallowRef<number[]>([]);
  const entries = computed(() => {
    const turns = new Map(queue.value.map((id, i) => [id, i]));
    const turn = ({ id }: Entry): number => turns.get(id) ?? turns.size;
    return [...byId.values()].sort((a, b) => turn(a) - turn(b) || riskOf(b) - riskOf(a) || a.id - b.id);
  });
  const selected = computed(() => (selectedId.value === undefined ? undefined : byId.get(selectedId.value)));
  const position = computed(() => entries.value.findIndex(({ id }) => id === selectedId.value));
  const next = computed(() => entries.value.at(position.value + 1));

  function update(entry: Entry): void {
    byId.set(entry.id, entry);
    selectedId.value ??= entry.id;
  }

  function clear(): void {
    byId.clear();
    ticked.clear();
    queue.value = [];
    refused.value = [];
    selectedId.value = undefined;
  }

  async function load(): Promise<void> {
    const list = await api.project.worklist.query();
    byId.clear();
    for (const entry of list.entries) byId.set(entry.id, entry);
    refused.value = list.refused;
    if (!selected.value) selectedId.value = entries.value.at(0)?.id;
  }

  function step(by: 1 | -1): void {
    const to = position.value + by;
    if (to >= 0 && to < entries.value.length) selectedId.value = entries.value[to].id;
  }

  /** From the top, since results that arrive during reading can put an urgent photo above this one. */
  function selectUngraded(): void {
    const ungraded = entries.value.find(({ id, reads }) => reads.length === 0 && id !== selectedId.value);
    if (ungraded) selectedId.value = ungraded.id;
  }

  /** Ticks or unticks a photo, or ticks all from the open one to it. */
  function tick(index: number, range = false): void {
    const [from, to] = [Math.min(index, position.value), Math.max(index, position.value)];
    if (range) for (const { id } of entries.value.slice(from, to + 1)) ticked.add(id);
    else if (!ticked.delete(entries.value[index].id)) ticked.add(entries.value[index].id);
  }

  return {
    byId,
    queue,
    ticked,
    tick,
    entries,
    refused,
    selectedId,
    selected,
    position,
    next,
    update,
    clear,
    load,
    step,
    selectUngraded,
  };
});
