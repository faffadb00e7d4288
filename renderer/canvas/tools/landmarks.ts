import { clamp, distance, type Point, type Size } from '../../../shared/geometry.ts';
import type { Landmarks } from '../../../shared/screening/fields.ts';
import { foveaMark, strokeVisibly } from '../marks.ts';
import type { Pointer, Tool } from './tool.ts';

/** How near to a mark a drag must start, in pixels of the screen. */
const REACH = 24;

type Kind = keyof Landmarks;

function kindAt({ fovea, disc }: Landmarks, at: Pointer): Kind | undefined {
  if (fovea && distance(at, fovea) <= REACH * at.pixel) return 'fovea';
  if (disc && distance(at, disc) <= Math.max(disc.diameter / 2, REACH * at.pixel)) return 'disc';
  // Elsewhere, a click places the one that the model did not find.
  return !fovea ? 'fovea' : !disc ? 'disc' : undefined;
}

/** Drags the fovea or the disc's centre. It changes no mask, so it needs no editor. */
export function landmarks(field: () => Landmarks & Size, onMoved: (kind: Kind, point: Point) => void): Tool {
  let drag: { kind: Kind; point: Point } | undefined;
  const within = ({ x, y }: Point): Point => ({
    x: clamp(x, 0, field().width - 0.5),
    y: clamp(y, 0, field().height - 0.5),
  });
  return {
    busy: () => drag !== undefined,
    down(at) {
      const kind = kindAt(field(), at);
      drag = kind && { kind, point: within(at) };
    },
    move(at) {
      if (drag) drag.point = within(at);
    },
    up() {
      if (drag) onMoved(drag.kind, drag.point);
      drag = undefined;
    },
    cancel: () => (drag = undefined),
    draw(pen, pixel) {
      const placeOf = (kind: Kind): Point | null => (drag?.kind === kind ? drag.point : field()[kind]);
      const fovea = placeOf('fovea');
      const disc = placeOf('disc');
      if (fovea) foveaMark(fovea)(pen, pixel);
      if (!disc) return;
      pen.beginPath();
      pen.arc(disc.x, disc.y, (field().disc?.diameter ?? 2 * REACH * pixel) / 2, 0, 2 * Math.PI);
      strokeVisibly(pen, pixel);
    },
  };
}
