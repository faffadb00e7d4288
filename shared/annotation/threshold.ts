// Applies a new threshold to the model's proposal, keeping the pixels that a person has decided.
import type { Size } from '../geometry.ts';
import type { Layer } from '../layers.ts';
import { components } from '../masks/components.ts';
import {
  forEachSpan,
  intersect,
  overlaps,
  pushRun,
  subtract,
  union,
  unionAll,
  type Mask,
} from '../masks/mask.ts';
import { change, type Edit, type LayerState } from './sheet.ts';

/** The threshold of a layer begun before analysis had ended: so strict that nothing is proposed. */
export const AWAITS_PROPOSAL = 1;

/** As a share of the photo's width, about two of the network's pixels: as far as a looser cut widens a vessel. */
const VESSEL_MARGIN = 1 / 256;

/** The mask with every pixel that lies within `reach` of it, across and down. */
export function withMargin(mask: Mask, reach: number, { width, height }: Size): Mask {
  const shifted = (source: Mask, down: number, wider: number): Mask => {
    const edges: number[] = [];
    const visit = (y: number, left: number, right: number): void => {
      const row = (y + down) * width;
      pushRun(edges, row + Math.max(0, left - wider), row + Math.min(width, right + wider));
    };
    forEachSpan(source, width, visit, Math.max(0, -down), Math.max(0, height - down));
    return Uint32Array.from(edges);
  };
  let grown = shifted(mask, 0, reach);
  // The stride doubles, so a wide margin takes only a few passes.
  for (let reached = 0; reached < reach;) {
    const stride = Math.min(reached + 1, reach - reached);
    grown = unionAll([grown, shifted(grown, -stride, 0), shifted(grown, stride, 0)]);
    reached += stride;
  }
  return grown;
}

/** The layer's mask with these patches swapped in, wherever no person has decided. */
export function recutLayer(
  layer: Layer,
  { mask, touched }: LayerState,
  patches: readonly Mask[],
  photo: Size,
): Mask {
  // Keeping only the decided pixels would leave a ring round whatever was drawn or deleted. So a lesion or
  // a disc is kept whole. The vessels are one tree, which a single edit must not freeze, so they get a margin.
  const kept =
    layer === 'VS'
      ? withMargin(touched, Math.ceil(photo.width * VESSEL_MARGIN), photo)
      : unionAll([
          touched,
          ...[...patches, ...components(mask, photo.width)].filter((part) => overlaps(part, touched)),
        ]);
  return union(subtract(unionAll(patches), kept), intersect(mask, kept));
}

export const recut = (layer: Layer, patches: readonly Mask[], threshold: number, photo: Size): Edit =>
  change(layer, (state) => ({ mask: recutLayer(layer, state, patches, photo), threshold }));
