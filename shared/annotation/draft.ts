import type { Edit, Sheet } from './sheet.ts';
import { bytesOf, cross, stepBetween, stepsClearOf, type Step } from './steps.ts';

const UNDO_BYTES = 32e6;

/** A sheet being edited. Each photo has its own, so undo can never reach another photo. */
export class Draft {
  /** As of the last finished gesture. */
  sheet: Sheet;
  /** What the screen shows: the sheet with the gesture in progress, if there is one. */
  shown: Sheet;
  #done: Step[] = [];
  #undone: Step[] = [];
  #previewed: Edit | undefined;
  readonly #record: (step: Step) => void;
  readonly #undoBytes: number;

  /** `record` gets every change to the sheet. An undo is a change too, since history is never rewritten. */
  constructor(sheet: Sheet, record: (step: Step) => void, undoBytes = UNDO_BYTES) {
    this.sheet = this.shown = sheet;
    this.#record = record;
    this.#undoBytes = undoBytes;
  }

  get nextUndo(): Step | undefined {
    return this.#done.at(-1);
  }

  get nextRedo(): Step | undefined {
    return this.#undone.at(-1);
  }

  /** Replaces any earlier preview. */
  preview(edit: Edit): void {
    this.#previewed = edit;
    this.shown = edit(this.sheet);
  }

  cancel(): void {
    this.#previewed = undefined;
    this.shown = this.sheet;
  }

  /** Switches to a sheet that was changed from outside. This adds no undo step, and a gesture in progress continues. */
  adopt(next: Sheet): void {
    const outside = stepBetween(this.sheet, next, '');
    if (!outside) return;
    this.#done = stepsClearOf(this.#done, outside, next);
    // The redo stack is dropped if it touches a changed layer: a redo would overwrite pixels that the user has not reviewed.
    const changed = outside.layers.map(({ layer }) => layer);
    const redoesChanged = this.#undone.some(({ layers }) =>
      layers.some(({ layer }) => changed.includes(layer)),
    );
    this.#undone = redoesChanged ? [] : stepsClearOf(this.#undone, outside, next);
    this.sheet = next;
    this.shown = this.#previewed?.(next) ?? next;
  }

  commit(action: string, edit: Edit): void {
    const step = this.#moveTo(edit(this.sheet), action);
    if (!step) return;
    this.#done.push(step);
    this.#undone.length = 0;
    let bytes = this.#done.reduce((sum, done) => sum + bytesOf(done), 0);
    while (bytes > this.#undoBytes && this.#done.length > 1) bytes -= bytesOf(this.#done.splice(0, 1)[0]);
  }

  undo(): void {
    const step = this.#done.pop();
    if (!step) return;
    this.#undone.push(step);
    this.#moveTo(cross(this.sheet, step, 'before'), `Undo: ${step.action}`);
  }

  redo(): void {
    const step = this.#undone.pop();
    if (!step) return;
    this.#done.push(step);
    this.#moveTo(cross(this.sheet, step, 'after'), `Redo: ${step.action}`);
  }

  #moveTo(next: Sheet, action: string): Step | null {
    const step = stepBetween(this.sheet, next, action);
    if (step) this.sheet = next;
    this.cancel();
    if (step) this.#record(step);
    return step;
  }
}
