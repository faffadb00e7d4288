import { erase, paint, replace, type Edit } from '../../../shared/annotation/sheet.ts';
import { boundingBox } from '../../../shared/geometry.ts';
import { area, EMPTY } from '../../../shared/masks/mask.ts';
import { ellipse as fill } from '../../../shared/masks/shapes.ts';
import { dragTool } from './drag.ts';
import type { ToolContext, Tool } from './tool.ts';

/** Dragged from the centre outwards, because a disc has a centre to aim at and no corner. */
export function ellipse(context: ToolContext): Tool {
  return dragTool(context, (centre) => {
    const { layer } = context;
    if (!context.mayEdit(layer)) return null;
    let shape = EMPTY;
    const edit: Edit = (sheet) => {
      if (centre.subtract) return erase(layer, shape)(sheet);
      // An eye has one disc, so a new one takes the old one's place.
      return (layer === 'OD' ? replace(layer, sheet.layers.OD.mask, shape) : paint(layer, shape))(sheet);
    };
    return {
      move(at) {
        const dx = at.x - centre.x;
        const dy = at.y - centre.y;
        const [across, down] = at.shift ? [Math.hypot(dx, dy), Math.hypot(dx, dy)] : [dx, dy];
        const corners = [-1, 1].map((sign) => ({ x: centre.x + sign * across, y: centre.y + sign * down }));
        shape = fill(boundingBox(corners), context.size);
        context.preview(edit);
      },
      // A slip of the hand must not swap the disc for a dot.
      end: () => (area(shape) > 20 * centre.pixel ** 2 ? { action: 'Ellipse', edit } : null),
    };
  });
}
