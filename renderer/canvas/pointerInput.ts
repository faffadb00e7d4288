import type { Point } from '../../shared/geometry.ts';
import type { Pointer, Tool } from './tools/tool.ts';
import type { Viewer } from './viewer.ts';
import { toPhoto } from './viewport.ts';

const MIDDLE = 1;
const RIGHT = 2;
const ERASER = 5;

/** Sends a pane's pointer events to the tool or, when there is none or the user asks to pan, to the viewer. */
export class PointerInput {
  tool: Tool | undefined;
  /** True while the key for panning is held. */
  panning = false;
  /** Where the pointer is in the pane, while it is there. */
  position: Point | undefined;
  readonly #pane: HTMLElement;
  readonly #viewer: Viewer;
  /** The one pointer that is down. A second, such as a palm beside a stylus, is ignored. */
  #press: { id: number; tool: Tool | undefined; last: Point } | undefined;

  constructor(pane: HTMLElement, viewer: Viewer, afterEvent: () => void) {
    this.#pane = pane;
    this.#viewer = viewer;
    const on = (
      type: `pointer${'down' | 'move' | 'up' | 'cancel' | 'leave'}`,
      handle: (event: PointerEvent) => void,
    ): void =>
      pane.addEventListener(type, (event) => {
        // A stylus takes over from the palm that landed just before it.
        const takesOver = type === 'pointerdown' && event.pointerType === 'pen' && !this.#press?.tool;
        if (this.#press && this.#press.id !== event.pointerId && !takesOver) return;
        this.position = type === 'pointerleave' ? undefined : this.#inPane(event);
        handle(event);
        afterEvent();
      });
    on('pointerdown', (event) => this.#down(event));
    on('pointermove', (event) => this.#move(event));
    on('pointerup', (event) => {
      this.#press?.tool?.up(this.#pointer(event));
      this.#press = undefined;
    });
    on('pointercancel', () => {
      this.#press?.tool?.cancel();
      this.#press = undefined;
    });
    on('pointerleave', () => undefined);
    pane.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
  }

  #inPane({ clientX, clientY }: MouseEvent): Point {
    const { x, y } = this.#pane.getBoundingClientRect();
    return { x: clientX - x, y: clientY - y };
  }

  #pointer(event: PointerEvent): Pointer {
    const { view } = this.#viewer;
    const subtract = event.altKey || [RIGHT, ERASER].includes(event.button);
    return { ...toPhoto(view, this.#inPane(event)), pixel: 1 / view.scale, subtract, shift: event.shiftKey };
  }

  #down(event: PointerEvent): void {
    this.#pane.setPointerCapture(event.pointerId);
    // Or the keys would still go to the list or slider that was used last.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const pans = this.panning || event.button === MIDDLE || event.pointerType === 'touch';
    this.#press = { id: event.pointerId, tool: pans ? undefined : this.tool, last: this.#inPane(event) };
    this.#press.tool?.down(this.#pointer(event));
  }

  #move(event: PointerEvent): void {
    const press = this.#press;
    if (!press || press.tool) {
      (press?.tool ?? this.tool)?.move(this.#pointer(event));
      return;
    }
    const now = this.#inPane(event);
    this.#viewer.panBy(now.x - press.last.x, now.y - press.last.y);
    press.last = now;
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    // A pinch on a touchpad arrives as a wheel with Ctrl held, in much smaller steps.
    const factor = Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002));
    this.#viewer.zoomTo(this.#viewer.view.scale * factor, this.#inPane(event));
  }
}
