import { change, erase, inTurn, paint, type Edit } from '../../../shared/annotation/sheet.ts';
import { clamp, type Box } from '../../../shared/geometry.ts';
import type { Layer } from '../../../shared/layers.ts';
import { EMPTY, sameMask, type Mask } from '../../../shared/masks/mask.ts';
import { correctionAt, wand as outliner, wandWindow, type Click } from '../../../shared/masks/wand.ts';
import { dragTool } from './drag.ts';
import type { Pointer, ToolContext, Tool } from './tool.ts';

/** Screen pixels of drag, from no tolerance to all of it. */
const RANGE = 300;

interface Outline {
  layer: Layer;
  window: Box;
  shapeFor: ReturnType<typeof outliner>;
  /** Puts a shape in place of this outline's earlier ones. */
  editFor: (shape: Mask) => Edit;
  corrections: Click[];
  tolerance: number;
  shape: Mask;
}

export function wand(context: ToolContext): Tool {
  /** With the mask that it left, since it can be corrected only until something else changes that. */
  let last: (Outline & { left: Mask }) | undefined;

  function begin(click: Pointer): Outline {
    const { layer, size, sheet } = context;
    const { mask, touched } = sheet.layers[layer];
    const window = wandWindow(click, layer, size);
    const green = context.green(window);
    const scene = {
      layer,
      photo: size,
      green,
      vessels: sheet.layers.VS.mask,
      chanceAt: context.chances(layer),
    };
    return {
      layer,
      window,
      shapeFor: outliner(scene, click),
      editFor: (shape) =>
        inTurn(
          change(layer, () => ({ mask, touched })),
          (click.subtract ? erase : paint)(layer, shape),
        ),
      corrections: [],
      tolerance: 0.5,
      shape: EMPTY,
    };
  }

  function correct({ x, y, shift }: Pointer): Outline | undefined {
    if (
      !shift ||
      last?.layer !== context.layer ||
      !sameMask(last.left, context.sheet.layers[last.layer].mask)
    )
      return undefined;
    const { x: left, y: top, width, height } = last.window;
    if (x < left || y < top || x >= left + width || y >= top + height) return undefined;
    return {
      ...last,
      corrections: [...last.corrections, correctionAt({ x, y }, last.shape, context.size.width)],
    };
  }

  return dragTool(context, (click) => {
    const { layer, size } = context;
    const onPhoto = click.x >= 0 && click.y >= 0 && click.x < size.width && click.y < size.height;
    if (!onPhoto || !context.mayEdit(layer)) return null;
    const outline = correct(click) ?? begin(click);
    const { tolerance } = outline;
    return {
      move(at) {
        outline.tolerance = clamp(tolerance + (at.x - click.x) / click.pixel / RANGE, 0.05, 0.97);
        outline.shape = outline.shapeFor(outline.corrections, outline.tolerance);
        context.preview(outline.editFor(outline.shape));
      },
      end() {
        if (outline.shape.length === 0) {
          context.say('Nothing of this class stands out there. Check the layer, or use the brush.');
          return null;
        }
        const edit = outline.editFor(outline.shape);
        last = { ...outline, left: edit(context.sheet).layers[layer].mask };
        return { action: outline.corrections.length > 0 ? 'Outline corrected' : 'Outline', edit };
      },
    };
  });
}
