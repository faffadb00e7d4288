import { shallowRef } from 'vue';
import { Draft } from '../../shared/annotation/draft.ts';
import { erase, inTurn, moveFovea, paint, type Edit, type Sheet } from '../../shared/annotation/sheet.ts';
import type { Step } from '../../shared/annotation/steps.ts';
import type { Point } from '../../shared/geometry.ts';
import { byKey, LAYERS, type Layer } from '../../shared/layers.ts';
import { encoded } from '../../shared/masks/coding.ts';
import { EMPTY, sameMask, subtract } from '../../shared/masks/mask.ts';
import { addressedProject, api, WINDOW, type Entry } from '../engine/client.ts';
import { messageOf } from '../stores/notices.ts';
import type { Editing, LayerStart } from './startingPoint.ts';

type Gesture = Parameters<typeof api.annotation.save.mutate>[0];
export type Saving = { state: 'saved' | 'saving' | 'conflict' } | { state: 'failed'; cause: string };

const RETRY_MS = 1000;
const PATIENCE_MS = 5000;
const BEGAN = {
  blank: 'Began blank',
  proposal: "Began from the model's proposal",
  imported: 'Began from the imported mask',
};

/** A draft whose every step goes to the project, in order, and is sent again until the engine has it. */
export class SavedDraft {
  readonly entry: Entry;
  readonly editing: Editing;
  readonly starts: Record<Layer, LayerStart>;
  readonly draft: Draft;
  readonly saving = shallowRef<Saving>({ state: 'saved' });
  readonly #project = addressedProject();
  /** Counting those still on their way. */
  readonly #revisions: Record<Layer, number>;
  readonly #outbox: { gesture: Gesture; sheet: Sheet }[] = [];
  #acknowledged: Sheet;

  constructor(entry: Entry, editing: Editing, starts: Record<Layer, LayerStart>, fovea: Point | null) {
    this.entry = entry;
    this.editing = editing;
    this.starts = starts;
    this.#revisions = byKey(LAYERS, (layer) => starts[layer].revisions);
    this.#acknowledged = { layers: byKey(LAYERS, (layer) => starts[layer].state), fovea };
    this.draft = new Draft(this.#acknowledged, (step) => this.#queue(step));
  }

  /** Whether this still stands for what the project holds, so that it and its undo steps can be kept. */
  covers(starts: Record<Layer, LayerStart>): boolean {
    return LAYERS.every((layer) => {
      const [mine, now] = [this.starts[layer], starts[layer]];
      if (this.#revisions[layer] > 0) return now.revisions <= this.#revisions[layer];
      return now.revisions === 0 && now.origin === mine.origin && sameMask(now.state.mask, mine.state.mask);
    });
  }

  /** The pixels added and removed since the last save, as an edit that can be made to another version. */
  unsavedEdit(): Edit {
    const [before, after] = [this.#acknowledged, this.draft.sheet];
    const edits = LAYERS.flatMap((layer) => {
      const [was, is] = [before.layers[layer].mask, after.layers[layer].mask];
      return [erase(layer, subtract(was, is)), paint(layer, subtract(is, was))];
    });
    return inTurn(...edits, ...(after.fovea && after.fovea !== before.fovea ? [moveFovea(after.fovea)] : []));
  }

  #queue(step: Step): void {
    const { role, author } = this.editing;
    const layers = step.layers.map(({ layer, mask, touched, before, after }) => {
      const { origin, state } = this.starts[layer];
      const base = this.#revisions[layer];
      const began = role === 'consensus' ? 'Began from the pixels that all agree on' : BEGAN[origin];
      const first = base === 0 ? [{ ...state, touched: EMPTY, action: began }] : [];
      const revisions = [
        ...first,
        {
          mask,
          touched,
          ...after,
          basis: after.basis === before.basis ? null : after.basis,
          action: step.action,
        },
      ];
      this.#revisions[layer] += revisions.length;
      return {
        layer,
        origin,
        base,
        revisions: revisions.map((change) => ({ ...encoded(change), uid: crypto.randomUUID() })),
      };
    });
    const gesture = {
      photoId: this.entry.id,
      role,
      author,
      window: WINDOW,
      layers,
      fovea: step.fovea?.after,
    };
    if (this.#outbox.push({ gesture, sheet: this.draft.sheet }) === 1) void this.#send();
  }

  async #send(): Promise<void> {
    this.saving.value = { state: 'saving' };
    while (this.#outbox.length > 0) {
      const { gesture, sheet } = this.#outbox[0];
      try {
        if (addressedProject() !== this.#project)
          throw new Error('Its project has been closed. Open it again.');
        if (
          (await api.annotation.save.mutate(gesture, { signal: AbortSignal.timeout(PATIENCE_MS) })) ===
          'conflict'
        ) {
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
  }
}
