import { erase, paint } from '../../../shared/annotation/sheet.ts';
import type { Point } from '../../../shared/geometry.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { drawPath } from '../marks.ts';
import { dragTool } from './drag.ts';
import type { Bench, Tool } from './tool.ts';

export function lasso(bench: Bench): Tool {
  return dragTool(bench, ({ subtract }) => {
    const { layer } = bench;
    if (!bench.mayEdit(layer)) return null;
    const path: Point[] = [];
    return {
      move: (at) => path.push(at),
      end: () => ({
        action: subtract ? 'Lasso, subtracting' : 'Lasso',
        edit: (subtract ? erase : paint)(layer, polygon(path, bench.size)),
      }),
      draw: (pen, pixel) => drawPath(pen, pixel, path, subtract),
    };
  });
}
