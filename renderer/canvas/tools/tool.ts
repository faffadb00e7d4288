import type { Edit, Sheet } from '../../../shared/annotation/sheet.ts';
import type { Box, Point, Size } from '../../../shared/geometry.ts';
import type { Layer, LayerTable } from '../../../shared/layers.ts';
import type { Mask } from '../../../shared/masks/mask.ts';

/** In the photo's pixels. */
export interface Pointer extends Point {
  /** The length of one screen pixel. */
  pixel: number;
  /** Alt, the right button, or a stylus's eraser. */
  subtract: boolean;
  shift: boolean;
}

export interface Picked {
  layer: Layer;
  mask: Mask;
}

/** All that a tool may know of the editor, and do to it. It belongs to one photo. */
export interface ToolContext {
  readonly size: Size;
  readonly table: LayerTable;
  readonly sheet: Sheet;
  readonly layer: Layer;
  readonly brushWidth: number;
  selection: readonly Picked[];
  /** Whether a layer may be changed. If not, the user is told why. */
  mayEdit: (layer: Layer) => boolean;
  /** The layers that are shown and not locked. */
  pickable: () => Layer[];
  green: (box: Box) => ArrayLike<number>;
  /** The model's chance of the layer at each pixel, unless it has none or that is hidden. */
  chances: (layer: Layer) => ((x: number, y: number) => number) | undefined;
  preview: (edit: Edit) => void;
  commit: (action: string, edit: Edit) => void;
  cancel: () => void;
  say: (text: string) => void;
}

/** A small state machine. It previews as much as it likes, and commits once a gesture. */
export interface Tool {
  busy: () => boolean;
  down: (at: Pointer) => void;
  /** Also called with no button held. */
  move: (at: Pointer) => void;
  up: (at: Pointer) => void;
  /** Forgets the gesture in progress. */
  cancel: () => void;
  /** For gestures of several clicks: Enter, and Backspace. */
  finish?: () => void;
  back?: () => void;
  draw?: (pen: CanvasRenderingContext2D, pixel: number, pointer: Point | undefined) => void;
}
