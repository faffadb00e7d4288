import { erase, paint } from '../../../shared/annotation/sheet.ts';
import type { Point } from '../../../shared/geometry.ts';
import { EMPTY, union } from '../../../shared/masks/mask.ts';
import { snapTip, stroke } from '../../../shared/masks/shapes.ts';
import { strokeVisibly } from '../marks.ts';
import { dragTool } from './drag.ts';
import type { ToolContext, Tool } from './tool.ts';

export function brush(context: ToolContext, erases = false): Tool {
  return dragTool(
    context,
    (start) => {
      const { layer } = context;
      if (!context.mayEdit(layer)) return null;
      const [action, apply] = erases || start.subtract ? ['Eraser', erase] : ['Brush', paint];
      let covered = EMPTY;
      let last: Point = start;
      return {
        move(at) {
          covered = union(covered, stroke(last, at, context.brushWidth, context.size));
          last = at;
          context.preview(apply(layer, covered));
        },
        end: () => ({ action, edit: apply(layer, covered) }),
      };
    },
    (pen, pixel, pointer) => {
      if (!pointer) return;
      const { x, y } = snapTip(pointer, context.brushWidth);
      pen.beginPath();
      pen.arc(x, y, context.brushWidth / 2, 0, 2 * Math.PI);
      if (erases) pen.setLineDash([4 * pixel, 3 * pixel]);
      strokeVisibly(pen, pixel);
    },
  );
}
