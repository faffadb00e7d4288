import { computed, shallowRef, type ShallowRef } from 'vue';
import { sameOwner } from '../../shared/annotation/layerHead.ts';
import { ownerOf } from '../../shared/annotation/owner.ts';
import { disputes, unsettledPixels, type Candidate } from '../../shared/annotation/review.ts';
import type { Edit, Sheet } from '../../shared/annotation/sheet.ts';
import { maskId } from '../../shared/decisions/masks.ts';
import type { Box, Size } from '../../shared/geometry.ts';
import { byKey, type Layer } from '../../shared/layers.ts';
import { EMPTY, overlaps } from '../../shared/masks/mask.ts';
import { sampler } from '../../shared/masks/proposal.ts';
import type { PhotoPixels } from '../canvas/photoPixels.ts';
import type { ToolContext, Picked } from '../canvas/tools/tool.ts';
import type { StoredLayer } from '../engine/pictures.ts';
import { useDisplay } from '../stores/display.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useLayers } from '../stores/layers.ts';
import { useNotices } from '../stores/notices.ts';
import type { Loaded, SavedDraft } from './savedDraft.ts';

/** The editor of one photo: its draft, made reactive, with the locks and the selection. */
export class PhotoEditor implements ToolContext {
  readonly work: SavedDraft;
  readonly photo: PhotoPixels;
  readonly size: Size;
  readonly table = useLayers().table;
  readonly #choices = useEditorChoices();
  readonly #display = useDisplay();
  readonly #sheet: ShallowRef<Sheet>;
  readonly #shown: ShallowRef<Sheet>;
  readonly #selection = shallowRef<readonly Picked[]>([]);
  // One for each layer, so that an edit compares only its own again.
  readonly #compared = byKey(Object.keys(this.table), (layer) => {
    const state = computed(() => this.sheet.layers[layer]);
    return computed(() => {
      const { mask, touched } = state.value;
      const others = this.others(layer).map((other) => other.mask);
      const settled = this.inConsensus ? touched : EMPTY;
      return {
        unsettled: unsettledPixels(mask, others, settled),
        places: disputes(layer, mask, others, settled, this.size),
      };
    });
  });

  constructor(work: SavedDraft, photo: PhotoPixels) {
    this.work = work;
    this.photo = photo;
    this.size = { width: photo.width, height: photo.height };
    this.#sheet = shallowRef(work.draft.sheet);
    this.#shown = shallowRef(work.draft.sheet);
  }

  get sheet(): Sheet {
    return this.#sheet.value;
  }

  get shown(): Sheet {
    return this.#shown.value;
  }

  get loaded(): Loaded {
    return this.work.loaded.value;
  }

  get inConsensus(): boolean {
    return this.work.editing.role === 'consensus';
  }

  get layer(): Layer {
    return this.#choices.layer;
  }

  get brushWidth(): number {
    return this.#choices.brushWidth;
  }

  get selection(): readonly Picked[] {
    return this.#selection.value;
  }

  set selection(picked: readonly Picked[]) {
    this.#selection.value = picked;
  }

  say(text: string): void {
    useNotices().show({ tone: 'info', text });
  }

  /** Everyone else's masks of a layer. */
  others(layer: Layer): StoredLayer[] {
    const { layers } = this.loaded;
    const owner = ownerOf(this.work.editing, layer, layers);
    return layers.filter((stored) => stored.layer === layer && !sameOwner(stored, owner));
  }

  /** What an approval made now rests on. */
  basisOf(layer: Layer): string[] {
    return this.others(layer).map(maskId);
  }

  /** Where the layer differs from the others; for a consensus, only the places that are not settled. */
  differences(layer: Layer): Candidate[] {
    return this.#compared[layer].value.places;
  }

  stillDiffers({ layer, mask }: Candidate): boolean {
    return overlaps(mask, this.#compared[layer].value.unsettled);
  }

  hasNothingToSettle(layer: Layer): boolean {
    return this.inConsensus && this.others(layer).length === 0;
  }

  mayEdit(layer: Layer): boolean {
    if (this.hasNothingToSettle(layer)) {
      this.say(`${this.table[layer].name}: there is no work to settle. Annotate it under My layers.`);
      return false;
    }
    if (this.#choices.locked[layer]) {
      this.say(`${this.table[layer].name}: this layer is locked.`);
      return false;
    }
    // Nothing is changed out of sight.
    this.#display.visible[layer] = true;
    if (this.#display.opacity === 0) this.#display.opacity = 0.5;
    return true;
  }

  pickable(): Layer[] {
    return Object.keys(this.table).filter(
      (layer) => this.#display.visible[layer] && !this.#choices.locked[layer],
    );
  }

  green(box: Box): Uint8ClampedArray {
    return this.photo.read({ ...box, zoom: 1 }).data.filter((_, i) => i % 4 === 1);
  }

  chances(layer: Layer): ReturnType<ToolContext['chances']> {
    const map = this.loaded.proposal[layer]?.map;
    return map && sampler(map, this.size);
  }

  preview(edit: Edit): void {
    this.work.draft.preview(edit);
    this.sync();
  }

  cancel(): void {
    this.work.draft.cancel();
    this.sync();
  }

  /** Returns false, and changes nothing, if the edit reaches a locked layer. */
  commit(action: string, edit: Edit): boolean {
    const { draft } = this.work;
    const next = edit(draft.sheet);
    const allowed = Object.keys(this.table).every(
      (layer) => next.layers[layer] === draft.sheet.layers[layer] || this.mayEdit(layer),
    );
    if (allowed) draft.commit(action, () => next);
    this.cancel();
    return allowed;
  }

  rewind(direction: 'undo' | 'redo'): void {
    const { draft } = this.work;
    const step = direction === 'undo' ? draft.nextUndo : draft.nextRedo;
    if (step?.layers.every(({ layer }) => this.mayEdit(layer))) draft[direction]();
    this.sync();
  }

  /** Shows what the draft holds now. */
  sync(): void {
    const { sheet, shown } = this.work.draft;
    if (sheet !== this.sheet) this.selection = [];
    this.#sheet.value = sheet;
    this.#shown.value = shown;
  }
}
