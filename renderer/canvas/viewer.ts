import Konva from 'konva';
import type { Box, Point, Size } from '../../shared/geometry.ts';
import type { Look, Wash } from '../../shared/masks/compose.ts';
import type { PhotoPixels } from './photoPixels.ts';
import { Tiles } from './tiles.ts';
import { centredOn, fitting, inSight, toPhoto, zoomed, type Viewport } from './viewport.ts';

/** Draws over the photo, in its coordinates. `pixel` is how long one screen pixel is in them. */
export type Marks = (pen: CanvasRenderingContext2D, pixel: number) => void;

/** A Konva stage that shows one photo with its masks, and zooms and pans. */
export class Viewer {
  view: Viewport = { x: 0, y: 0, scale: 1 };
  onViewChange: (() => void) | undefined;
  readonly #stage: Konva.Stage;
  readonly #picture = new Konva.Layer({ listening: false });
  readonly #overlay = new Konva.Layer({ listening: false });
  readonly #resizing: ResizeObserver;
  #photo: PhotoPixels | undefined;
  #tiles: Tiles | undefined;
  #marks: readonly Marks[] = [];
  /** Until the user zooms or pans, the photo follows the size of the pane. */
  #fitted = true;

  constructor(container: HTMLDivElement) {
    this.#stage = new Konva.Stage({
      container,
      width: container.clientWidth,
      height: container.clientHeight,
    });
    this.#picture.add(
      new Konva.Shape({
        sceneFunc: ({ _context }) => {
          this.#drawPicture(_context);
        },
      }),
    );
    this.#overlay.add(
      new Konva.Shape({
        sceneFunc: ({ _context }) => {
          this.#drawMarks(_context);
        },
      }),
    );
    this.#stage.add(this.#picture, this.#overlay);
    this.#resizing = new ResizeObserver(() => {
      this.#stage.size({ width: container.clientWidth, height: container.clientHeight });
      if (this.#fitted) this.fit();
    });
    this.#resizing.observe(container);
  }

  get pane(): Size {
    return this.#stage.size();
  }

  get centre(): Point {
    return { x: this.pane.width / 2, y: this.pane.height / 2 };
  }

  /** The part of the photo's plane that is in view. */
  get visible(): Box {
    const { scale } = this.view;
    return {
      ...toPhoto(this.view, { x: 0, y: 0 }),
      width: this.pane.width / scale,
      height: this.pane.height / scale,
    };
  }

  /** The view stays where it is, so that another rendering of the same photo can take its place. */
  setPhoto(photo: PhotoPixels | undefined): void {
    this.#photo = photo;
    this.#tiles = photo && new Tiles(photo);
    this.#stage.batchDraw();
  }

  setWashes(washes: readonly Wash[], look: Look): void {
    this.#tiles?.show(washes, look);
    this.#picture.batchDraw();
  }

  setMarks(marks: readonly Marks[]): void {
    this.#marks = marks;
    this.redrawMarks();
  }

  redrawMarks(): void {
    this.#overlay.batchDraw();
  }

  fit(): void {
    this.moveTo(this.#whole());
    this.#fitted = true;
  }

  zoomTo(scale: number, anchor = this.centre): void {
    this.moveTo(zoomed(this.view, scale, anchor, Math.min(this.#whole().scale, 1 / devicePixelRatio) / 2));
  }

  panBy(x: number, y: number): void {
    this.moveTo({ ...this.view, x: this.view.x + x, y: this.view.y + y });
  }

  centreOn(point: Point, scale: number): void {
    this.moveTo(centredOn(point, scale, this.pane));
  }

  /** Shows a lesion large, with enough of its surroundings to judge it by. */
  closeUp({ x, y, width, height }: Box): void {
    if (!this.#photo) return;
    const side = Math.max(2 * width, 2 * height, 140, Math.min(this.#photo.width, this.#photo.height) / 8);
    this.moveTo(
      fitting(
        { x: x + (width - side) / 2, y: y + (height - side) / 2, width: side, height: side },
        this.pane,
      ),
    );
  }

  moveTo(view: Viewport): void {
    if (!this.#photo || !(view.scale > 0)) return;
    this.view = inSight(view, this.#photo, this.pane);
    this.#fitted = false;
    this.#stage.batchDraw();
    this.onViewChange?.();
  }

  destroy(): void {
    this.#resizing.disconnect();
    this.#stage.destroy();
  }

  #whole(): Viewport {
    const { width, height } = this.#photo ?? this.pane;
    return fitting({ x: 0, y: 0, width, height }, this.pane);
  }

  #drawPicture(pen: CanvasRenderingContext2D): void {
    const ratio = this.#picture.getCanvas().getPixelRatio();
    const { x, y, scale } = this.view;
    pen.resetTransform();
    this.#tiles?.draw(pen, { x: x * ratio, y: y * ratio, scale: scale * ratio }, pen.canvas);
  }

  #drawMarks(pen: CanvasRenderingContext2D): void {
    if (!this.#photo) return;
    const { x, y, scale } = this.view;
    pen.transform(scale, 0, 0, scale, x, y);
    for (const draw of this.#marks) {
      pen.save();
      draw(pen, 1 / scale);
      pen.restore();
    }
  }
}
