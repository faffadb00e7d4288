import { erase, paint } from '../../../shared/annotation/sheet.ts';
import { clamp } from '../../../shared/geometry.ts';
import { EMPTY } from '../../../shared/masks/mask.ts';
import { wand as outliner, wandWindow } from '../../../shared/masks/wand.ts';
import { dragTool } from './drag.ts';
import type { ToolContext, Tool } from './tool.ts';

/** Screen pixels of drag, from no tolerance to all of it. */
const RANGE = 300;

export function wand(context: ToolContext): Tool {
  return dragTool(context, (click) => {
    const { layer, size } = context;
    const onPhoto = click.x >= 0 && click.y >= 0 && click.x < size.width && click.y < size.height;
    if (!onPhoto || !context.mayEdit(layer)) return null;
    const outline = outliner(
      context.green(wandWindow(click, layer, size)),
      click,
      layer,
      size,
      context.sheet.layers.VS.mask,
    );
    const apply = click.subtract ? erase : paint;
    let shape = EMPTY;
    return {
      move(at) {
        shape = outline(clamp(0.5 + (at.x - click.x) / click.pixel / RANGE, 0.05, 0.97));
        context.preview(apply(layer, shape));
      },
      end() {
        if (shape.length > 0) return { action: 'Outline', edit: apply(layer, shape) };
        context.say('Nothing of this class stands out there. Check the layer, or use the brush.');
        return null;
      },
    };
  });
}
