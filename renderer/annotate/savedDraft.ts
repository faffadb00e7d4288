import { shallowRef, type ShallowRef } from 'vue';
import { Draft } from '../../shared/annotation/draft.ts';
import { mergeSheets } from '../../shared/annotation/merge.ts';
import type { Editing } from '../../shared/annotation/owner.ts';
import { sameBasis, sameState, type Sheet, type SheetLayer } from '../../shared/annotation/sheet.ts';
import { startingPoint, type LayerStart } from '../../shared/annotation/startingPoint.ts';
import { layerStep, type LayerStep, type Step } from '../../shared/annotation/steps.ts';
import { byKey, type Layer } from '../../shared/layers.ts';
import { encoded } from '../../shared/masks/coding.ts';
import type { api, Entry } from '../engine/client.ts';
import type { PhotoLayers, Proposal } from '../engine/pictures.ts';
import { messageOf } from '../stores/notices.ts';

export type Gesture = Parameters<typeof api.annotation.save.mutate>[0];
export type Saving = { state: 'saved' | 'saving' | 'conflict' } | { state: 'failed'; cause: string };

export interface Loaded extends PhotoLayers {
  /** Empty with Blank start. */
  proposal: Proposal;
  blankStart: boolean;
  /** The project's layers. A draft is for one set of them. */
  codes: readonly Layer[];
}

export interface Storage {
  load: () => Promise<Loaded>;
  save: (gesture: Gesture) => Promise<'saved' | 'conflict'>;
}

type Photo = Pick<Entry, 'id' | 'name' | 'width' | 'height'>;
type Revision = Gesture['layers'][number]['revisions'][number];

const RETRY_MS = 1000;

function revision({ mask, touched, after }: LayerStep, action: string, withBasis: boolean): Revision {
  const basis = withBasis ? after.basis : null;
  return { ...encoded({ mask, touched }), ...after, basis, action, uid: crypto.randomUUID() };
}

/**
 * A draft that stays in step with the project. Each of its steps is sent, in order, until the engine has it,
 * and it takes in what has changed elsewhere.
 */
export class SavedDraft {
  readonly photo: Photo;
  readonly editing: Editing;
  readonly draft: Draft;
  readonly saving = shallowRef<Saving>({ state: 'saved' });
  /** What the draft last took in. An approval rests on these layers. */
  readonly loaded: ShallowRef<Loaded>;
  readonly #outbox: { gesture: Gesture; sheet: Sheet }[] = [];
  #storage: Storage;
  /** Its counts of revisions include those still on their way. */
  #starts: Record<Layer, LayerStart>;
  #acknowledged: Sheet;
  /** Rises with every gesture and every load, so that a load can tell that it has been overtaken. */
  #activity = 0;
  #refreshOnceSaved = false;

  constructor(photo: Photo, editing: Editing, storage: Storage, loaded: Loaded) {
    this.photo = photo;
    this.editing = editing;
    this.#storage = storage;
    this.loaded = shallowRef(loaded);
    this.#starts = this.#startsFrom(loaded);
    this.#acknowledged = {
      layers: byKey(loaded.codes, (layer) => this.#starts[layer].state),
      fovea: loaded.ownFovea,
    };
    this.draft = new Draft(this.#acknowledged, (step) => this.#queue(step));
  }

  /** Takes in what the project holds now or, if edits are on their way, once they are saved. */
  async refresh(storage = this.#storage): Promise<void> {
    this.#storage = storage;
    this.#refreshOnceSaved = true;
    if (this.#outbox.length > 0) return;
    const began = ++this.#activity;
    const loaded = await storage.load();
    // A later load does the job instead, and a gesture asks for one when it has been saved.
    if (began !== this.#activity) return;
    this.#takeIn(loaded);
    this.loaded.value = loaded;
  }

  /**
   * Takes up the version that another window saved, with or without this window's unsaved edits on top.
   * Returns the layers whose approval could not be kept.
   */
  async resolveConflict(keepMine: boolean): Promise<Layer[]> {
    const loaded = await this.#storage.load();
    if (this.saving.value.state !== 'conflict') return [];
    const unsaved = { base: this.#acknowledged, mine: this.draft.sheet };
    this.#outbox.length = 0;
    this.saving.value = { state: 'saved' };
    this.#takeIn(loaded);
    const { sheet, lapsed } = mergeSheets({ ...unsaved, theirs: this.draft.sheet });
    if (keepMine) this.draft.commit('Edits from a second window', () => sheet);
    this.loaded.value = loaded;
    return keepMine ? lapsed : [];
  }

  #startsFrom(loaded: Loaded): Record<Layer, LayerStart> {
    return byKey(loaded.codes, (layer) => startingPoint(layer, this.editing, loaded, this.photo));
  }

  #takeIn(loaded: Loaded): void {
    this.#refreshOnceSaved = false;
    this.#starts = this.#startsFrom(loaded);
    const layers = byKey(loaded.codes, (layer): SheetLayer => {
      const shown = this.draft.sheet.layers[layer];
      const { state, unsaved } = this.#starts[layer];
      // The project gives no basis for a layer that is not approved, whereas the draft keeps it for undo.
      const basisCounts = state.approved || (unsaved !== null && state.basis !== null);
      return sameState(shown, state) && (!basisCounts || sameBasis(shown.basis, state.basis)) ? shown : state;
    });
    this.draft.adopt({ layers, fovea: loaded.ownFovea });
    this.#acknowledged = this.draft.sheet;
  }

  #queue(step: Step): void {
    const { sheet } = this.draft;
    const layers = step.layers.map((change) => {
      const { layer, before, after } = change;
      const start = this.#starts[layer];
      const { unsaved, state, origin } = start;
      const revisions = [
        ...(unsaved ? [revision(layerStep(layer, unsaved.from, state), unsaved.action, true)] : []),
        // For any other step that leaves a layer approved, the engine finds the approval of the same pixels.
        revision(change, step.action, after.approved && after.basis !== before.basis),
      ];
      this.#starts[layer] = { ...start, revisions: start.revisions + revisions.length, unsaved: null };
      return { layer, origin, base: start.revisions, revisions };
    });
    // An undo can leave nothing but the proposal, which Blank start must then hide.
    if (this.loaded.value.blankStart && layers.some(({ layer }) => sheet.layers[layer].touched.length === 0))
      this.#refreshOnceSaved = true;
    this.#activity++;
    const fovea = { fovea: step.fovea?.after, foveaBefore: step.fovea?.before };
    const gesture = { photoId: this.photo.id, ...this.editing, layers, ...fovea };
    if (this.#outbox.push({ gesture, sheet }) === 1) void this.#send();
  }

  async #send(): Promise<void> {
    this.saving.value = { state: 'saving' };
    while (this.#outbox.length > 0) {
      const { gesture, sheet } = this.#outbox[0];
      try {
        if ((await this.#storage.save(gesture)) === 'conflict') {
          this.saving.value = { state: 'conflict' };
          return;
        }
        this.#acknowledged = sheet;
        this.#outbox.shift();
      } catch (error) {
        this.saving.value = { state: 'failed', cause: messageOf(error) };
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.saving.value = { state: 'saved' };
    if (this.#refreshOnceSaved) await this.refresh();
  }
}
