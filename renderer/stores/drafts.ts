import { defineStore } from 'pinia';
import { computed, shallowReactive } from 'vue';
import type { Editing } from '../../shared/annotation/owner.ts';
import { personKey } from '../../shared/people.ts';
import { SavedDraft, type Loaded, type Storage } from '../annotate/savedDraft.ts';
import { addressedProject, api, type Entry } from '../engine/client.ts';
import { loadLayers, proposalOf } from '../engine/pictures.ts';
import { useLayers } from './layers.ts';

/** Photos whose undo steps are kept after the annotator has moved on. */
const KEPT = 5;
const PATIENCE_MS = 5000;

const isUnsaved = (work: SavedDraft): boolean => work.saving.value.state !== 'saved';

function storageFor(entry: Entry, { author }: Editing, blankStart: boolean): Storage {
  const project = addressedProject();
  const { codes } = useLayers();
  function requireProject(): void {
    if (addressedProject() !== project) throw new Error('Its project has been closed. Open it again.');
  }
  return {
    async load() {
      requireProject();
      const [stored, proposal] = await Promise.all([
        loadLayers(entry, author),
        blankStart ? {} : proposalOf(entry),
      ]);
      return { ...stored, proposal, blankStart, codes };
    },
    save(gesture) {
      requireProject();
      const signal = AbortSignal.timeout(PATIENCE_MS);
      return api.annotation.save.mutate(gesture, { signal });
    },
  };
}

/** The drafts of this window. One with unsaved work is never dropped, wherever the user goes. */
export const useDrafts = defineStore('drafts', () => {
  const all = shallowReactive(new Map<string, SavedDraft>());
  /** Counts changes made elsewhere, by photo; under null, those that could be to any photo. */
  const changes = shallowReactive(new Map<number | null, number>());
  const unsaved = computed(() => [...all.values()].filter(isUnsaved));

  window.addEventListener('beforeunload', (event) => {
    if (unsaved.value.length > 0) event.preventDefault();
  });

  const versionOf = (photoId: number): number => (changes.get(photoId) ?? 0) + (changes.get(null) ?? 0);

  function noteChange(photoId: number | null): void {
    changes.set(photoId, (changes.get(photoId) ?? 0) + 1);
  }

  const keyOf = (entry: Entry, { role, author }: Editing): string =>
    JSON.stringify([addressedProject(), entry.id, role, personKey(author), useLayers().codes]);
  /** Differs whenever what is loaded for a draft could. */
  const stampOf = (entry: Entry, editing: Editing, blankStart: boolean): string =>
    JSON.stringify([
      keyOf(entry, editing),
      blankStart,
      versionOf(entry.id),
      entry.prediction?.id,
      entry.layers,
      entry.blind,
    ]);
  let next: { stamp: string; loaded: Loaded } | undefined;

  /** With its layers at hand, the next photo is drawn once and not twice. */
  async function prepare(entry: Entry, editing: Editing, blankStart: boolean): Promise<void> {
    const stamp = stampOf(entry, editing, blankStart);
    if (!all.has(keyOf(entry, editing)))
      next = { stamp, loaded: await storageFor(entry, editing, blankStart).load() };
  }

  /** Gives a photo's draft, brought up to date. It is the same one each time, so it keeps its undo steps. */
  async function open(entry: Entry, editing: Editing, blankStart: boolean): Promise<SavedDraft> {
    const key = keyOf(entry, editing);
    const storage = storageFor(entry, editing, blankStart);
    const kept = all.get(key);
    const prepared = next?.stamp === stampOf(entry, editing, blankStart) ? next.loaded : undefined;
    next = undefined;
    const work = kept ?? new SavedDraft(entry, editing, storage, prepared ?? (await storage.load()));
    // Another call has made the draft during that wait.
    if (!kept && all.has(key)) return open(entry, editing, blankStart);
    all.delete(key);
    for (const [old] of [...all].filter(([, other]) => !isUnsaved(other)).slice(0, -KEPT)) all.delete(old);
    all.set(key, work);
    if (kept) await work.refresh(storage);
    return work;
  }

  return { unsaved, versionOf, noteChange, prepare, open };
});
