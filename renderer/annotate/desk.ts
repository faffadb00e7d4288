import { shallowRef, type ShallowRef } from 'vue';
import type { Edit, Sheet } from '../../shared/annotation/sheet.ts';

import type { Box, Size } from '../../shared/geometry.ts';
import { LAYER_NAMES, LAYERS, type Layer } from '../../shared/layers.ts';
import type { PhotoPixels } from '../canvas/photoPixels.ts';
import type { Bench, Picked } from '../canvas/tools/tool.ts';
import { useDisplay } from '../stores/display.ts';
import type { Opened } from '../stores/drafts.ts';
import { useEditor } from '../stores/editor.ts';
import { useNotices } from '../stores/notices.ts';

/** One photo on the annotator's desk: its draft, made reactive, with the locks and the selection. */
export class Desk implements Bench {
  readonly opened: Opened;
  readonly photo: PhotoPixels;
  readonly size: Size;
  readonly #editor = useEditor();
  readonly #display = useDisplay();
  readonly #sheet: ShallowRef<Sheet>;
  readonly #shown: ShallowRef<Sheet>;
  readonly #selection = shallowRef<readonly Picked[]>([]);

  constructor(opened: Opened, photo: PhotoPixels) {
    this.opened = opened;
    this.photo = photo;
    this.size = { width: photo.width, height: photo.height };
    this.#sheet = shallowRef(opened.work.draft.sheet);
    this.#shown = shallowRef(opened.work.draft.sheet);
  }

  get sheet(): Sheet {
    return this.#sheet.value;
  }

  get shown(): Sheet {
    return this.#shown.value;
  }

  get layer(): Layer {
    return this.#editor.layer;
  }

  get brushWidth(): number {
    return this.#editor.brushWidth;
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

  mayEdit(layer: Layer): boolean {
    if (this.#editor.locked[layer]) {
      this.say(`${LAYER_NAMES[layer]}: this layer is locked.`);
      return false;
    }
    // Nothing is changed out of sight.
    this.#display.visible[layer] = true;
    if (this.#display.opacity === 0) this.#display.opacity = 0.5;
    return true;
  }

  pickable(): Layer[] {
    return LAYERS.filter((layer) => this.#display.visible[layer] && !this.#editor.locked[layer]);
  }

  green(box: Box): Uint8ClampedArray {
    return this.photo.read({ ...box, zoom: 1 }).data.filter((_, i) => i % 4 === 1);
  }

  preview(edit: Edit): void {
    this.opened.work.draft.preview(edit);
    this.#sync();
  }

  cancel(): void {
    this.opened.work.draft.cancel();
    this.#sync();
  }

  /** Returns false, and changes nothing, if the edit reaches a locked layer. */
  commit(action: string, edit: Edit): boolean {
    const { draft } = this.opened.work;
    const next = edit(draft.sheet);
    const allowed = LAYERS.every(
      (layer) => next.layers[layer] === draft.sheet.layers[layer] || this.mayEdit(layer),
    );
    if (allowed) draft.commit(action, () => next);
    this.cancel();
    return allowed;
  }

  rewind(direction: 'undo' | 'redo'): void {
    const { draft } = this.opened.work;
    const step = direction === 'undo' ? draft.nextUndo : draft.nextRedo;
    if (step?.layers.every(({ layer }) => this.mayEdit(layer))) draft[direction]();
    this.#sync();
  }

  #sync(): void {
    const { sheet, shown } = this.opened.work.draft;
    if (sheet !== this.sheet) this.selection = [];
    this.#sheet.value = sheet;
    this.#shown.value = shown;
  }
}
