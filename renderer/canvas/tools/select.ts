import { boundingBox, distance, type Point } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import { overlaps, sameMask, type Mask } from '../../../shared/masks/mask.ts';
import { polygon, stroke } from '../../../shared/masks/shapes.ts';
import { cornersOf, drawPath } from '../marks.ts';
import { dragTool } from './drag.ts';
import type { ToolContext, Picked, Pointer, Tool } from './tool.ts';

/** In screen pixels: how far a click may miss, and how far it may slip and still be a click. */
const REACH = 5;

export function select(context: ToolContext): Tool {
  const under = (shape: Mask, layers = context.pickable()): Picked[] =>
    layers
      .filter((layer) => overlaps(shape, context.sheet.layers[layer].mask))
      .flatMap((layer) =>
        components(context.sheet.layers[layer].mask, context.size.width)
          .filter((mask) => overlaps(mask, shape))
          .map((mask) => ({ layer, mask })),
      );

  function clicked(at: Pointer): Picked[] {
    const within = (width: number): Picked[] => under(stroke(at, at, Math.ceil(width), context.size));
    const exact = within(1);
    const hits = exact.length > 0 ? exact : within(2 * REACH * at.pixel);
    const hit = hits.find(({ layer }) => layer === context.layer) ?? hits.at(0);
    return hit ? [hit] : [];
  }

  return dragTool(context, (start) => {
    let end: Point = start;
    const box = (): Point[] => cornersOf(boundingBox([start, end]));
    return {
      move: (at) => (end = at),
      end() {
        // A box would nearly always catch the vessel tree, so it takes that only when it is the active layer.
        const boxed = context
          .pickable()
          .filter((layer) => context.table[layer].kind === 'lesion' || layer === context.layer);
        const picked =
          distance(start, end) <= REACH * start.pixel
            ? clicked(start)
            : under(polygon(box(), context.size), boxed);
        const isNew = (old: Picked): boolean =>
          !picked.some(({ layer, mask }) => layer === old.layer && sameMask(mask, old.mask));
        context.selection = [...(start.shift ? context.selection.filter(isNew) : []), ...picked];
        return null;
      },
      draw: (pen, pixel) => drawPath(pen, pixel, [...box(), box()[0]], true),
    };
  });
}
