import { erase, paint } from '../../../shared/annotation/sheet.ts';
import type { Point } from '../../../shared/geometry.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { drawPath } from '../marks.ts';
import { dragTool } from './drag.ts';
import type { ToolContext, Tool } from './tool.ts';

export function lasso(context: ToolContext): Tool {
  return dragTool(context, ({ subtract }) => {
    const { layer } = context;
    if (!context.mayEdit(layer)) return null;
    const path: Point[] = [];
    return {
      move: (at) => path.push(at),
      end: () => ({
        action: subtract ? 'Lasso, subtracting' : 'Lasso',
        edit: (subtract ? erase : paint)(layer, polygon(path, context.size)),
      }),
      draw: (pen, pixel) => drawPath(pen, pixel, path, subtract),
    };
  });
}
