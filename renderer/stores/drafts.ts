import { defineStore } from 'pinia';
import { computed, shallowReactive } from 'vue';
import { SavedDraft } from '../annotate/savedDraft.ts';
import { startingPoint, type Editing } from '../annotate/startingPoint.ts';
import { addressedProject, type Entry } from '../engine/client.ts';
import { loadLayers, proposalOf, type PhotoLayers, type Proposal } from '../engine/pictures.ts';

/** Photos whose undo steps are kept after the annotator has moved on. */
const KEPT = 5;

export interface Opened extends PhotoLayers {
  work: SavedDraft;
  proposal: Proposal;
}

const isUnsaved = (work: SavedDraft): boolean => work.saving.value.state !== 'saved';

/** The drafts of this window. One with unsaved work is never dropped, wherever the user goes. */
export const useDrafts = defineStore('drafts', () => {
  const all = shallowReactive(new Map<string, SavedDraft>());
  /** Counts changes made elsewhere, by photo; under null, those that could be to any photo. */
  const changes = shallowReactive(new Map<number | null, number>());
  const unsaved = computed(() => [...all.values()].filter(isUnsaved));

  window.addEventListener('beforeunload', (event) => {
    if (unsaved.value.length > 0) event.preventDefault();
  });

  const keyOf = (entry: Entry, { role, author }: Editing): string =>
    JSON.stringify([addressedProject(), entry.id, role, author]);
  const versionOf = (photoId: number): number => (changes.get(photoId) ?? 0) + (changes.get(null) ?? 0);

  function noteChange(photoId: number | null): void {
    changes.set(photoId, (changes.get(photoId) ?? 0) + 1);
  }

  async function open(entry: Entry, editing: Editing, replacing?: SavedDraft): Promise<Opened> {
    const key = keyOf(entry, editing);
    const [stored, proposal] = await Promise.all([
      loadLayers(entry, editing.author),
      editing.blankStart ? {} : proposalOf(entry),
    ]);
    const starts = startingPoint(stored.layers, proposal, editing);
    const kept = all.get(key);
    const reusable = kept && kept !== replacing && (isUnsaved(kept) || kept.covers(starts));
    const work = reusable ? kept : new SavedDraft(entry, editing, starts, stored.ownFovea);
    all.delete(key);
    for (const [old] of [...all].filter(([, other]) => !isUnsaved(other)).slice(0, -KEPT)) all.delete(old);
    all.set(key, work);
    return { ...stored, proposal, work };
  }

  /** Takes up the version that another window saved, with or without this window's unsaved edits on top. */
  async function settle(conflicted: SavedDraft, keepMine: boolean): Promise<void> {
    const { work } = await open(conflicted.entry, conflicted.editing, conflicted);
    if (keepMine) work.draft.commit('Edits from a second window', conflicted.unsavedEdit());
    noteChange(conflicted.entry.id);
  }

  return { unsaved, versionOf, noteChange, open, settle };
});
