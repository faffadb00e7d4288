import { moveFovea } from '../../../shared/annotation/sheet.ts';
import { clamp, type Point } from '../../../shared/geometry.ts';
import { dragTool } from './drag.ts';
import type { ToolContext, Tool } from './tool.ts';

export function fovea(context: ToolContext): Tool {
  return dragTool(context, (start) => {
    let point: Point = start;
    return {
      move({ x, y }) {
        point = { x: clamp(x, 0, context.size.width - 0.5), y: clamp(y, 0, context.size.height - 0.5) };
        context.preview(moveFovea(point));
      },
      end: () => ({ action: 'Fovea', edit: moveFovea(point) }),
    };
  });
}
