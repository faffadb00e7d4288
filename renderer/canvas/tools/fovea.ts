import { moveFovea } from '../../../shared/annotation/sheet.ts';
import { clamp, type Point } from '../../../shared/geometry.ts';
import { dragTool } from './drag.ts';
import type { Bench, Tool } from './tool.ts';

export function fovea(bench: Bench): Tool {
  return dragTool(bench, (start) => {
    let point: Point = start;
    return {
      move({ x, y }) {
        point = { x: clamp(x, 0, bench.size.width - 0.5), y: clamp(y, 0, bench.size.height - 0.5) };
        bench.preview(moveFovea(point));
      },
      end: () => ({ action: 'Fovea', edit: moveFovea(point) }),
    };
  });
}
