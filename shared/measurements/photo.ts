// From the shapes on a photo's layers to its measurements. docs/measurements.md defines each.
import { distance, type Point } from '../geometry.ts';
import type { Layer, LayerTable } from '../layers.ts';
import { components } from '../masks/components.ts';
import { measure, type Mask } from '../masks/mask.ts';
import { CUP } from '../ownLayers.ts';
import type { Eye } from '../screening/eye.ts';
import { quadrantOf, type QUADRANTS } from '../screening/fields.ts';
import type { VesselMeasures } from './vessels.ts';

/** An 8-connected patch. Its centre is measured from the photo's corner. */
export interface Patch extends Point {
  area: number;
  height: number;
}

/** All that is measured of one mask without knowing the landmarks. It is slow to work out, and so is stored. */
export interface Shapes {
  patches: Patch[];
  vessels: VesselMeasures | null;
}

export const patchesOf = (mask: Mask, width: number): Patch[] =>
  components(mask, width).map((patch) => {
    const { centre, area, box } = measure(patch, width);
    return { ...centre, area, height: box.height };
  });

export const MODEL_SOURCE = 'model';

export interface Drawn extends Shapes {
  layer: Layer;
  /** `model`, or whose mask it is. */
  source: string;
}

const SECTORS = ['superior', 'nasal', 'inferior', 'temporal'] as const;
export const ZONES = [
  'centre',
  ...SECTORS.map((each) => `inner ${each}` as const),
  ...SECTORS.map((each) => `outer ${each}` as const),
  'outside',
] as const;
/** The ETDRS grid's radii, and the disc's diameter by which it is laid out where the camera has no scale. */
const MICRONS = { rings: [500, 1500, 3000], disc: 1500 };

export interface Frame {
  disc: (Point & { diameter: number }) | null;
  fovea: Point | null;
  eye: Eye | null;
  micronsPerPixel: number | null;
}

export function zoneOf(
  point: Point,
  { disc, fovea, eye, micronsPerPixel }: Frame,
): (typeof ZONES)[number] | null {
  const scale = micronsPerPixel ?? (disc && MICRONS.disc / disc.diameter);
  if (!fovea || !scale || !eye) return null;
  const ring = MICRONS.rings.findIndex((radius) => distance(point, fovea) * scale <= radius);
  if (ring <= 0) return ring === 0 ? 'centre' : 'outside';
  const across = point.x - fovea.x;
  const down = point.y - fovea.y;
  const sideways = across > 0 === (eye === 'right') ? 'nasal' : 'temporal';
  return `${ring === 1 ? 'inner' : 'outer'} ${Math.abs(down) > Math.abs(across) ? (down < 0 ? 'superior' : 'inferior') : sideways}`;
}

export interface PlacedLesion extends Patch {
  quadrant: (typeof QUADRANTS)[number] | null;
  zone: (typeof ZONES)[number] | null;
  /** From its centre, in pixels. */
  toFovea: number | null;
}

export interface LayerMeasures extends Omit<Drawn, 'patches'> {
  area: number;
  /** Null for a layer that is not counted in lesions. */
  lesions: PlacedLesion[] | null;
  /** Of the lesion nearest to the fovea, in pixels. */
  nearest: number | null;
}

export interface PhotoMeasures extends Frame {
  layers: LayerMeasures[];
  cupToDisc: { vertical: number; area: number } | null;
}

const largest = (drawn: Drawn | undefined): Patch | undefined =>
  drawn?.patches.toSorted((a, b) => b.area - a.area).at(0);

export function measureLayer({ patches, ...drawn }: Drawn, table: LayerTable, frame: Frame): LayerMeasures {
  const { disc, fovea, eye } = frame;
  const lesions =
    table[drawn.layer].kind === 'lesion'
      ? patches.map((patch) => ({
          ...patch,
          quadrant: disc && eye && quadrantOf(patch, disc, eye),
          zone: zoneOf(patch, frame),
          toFovea: fovea && distance(patch, fovea),
        }))
      : null;
  const nearest =
    lesions?.reduce((least, { toFovea }) => Math.min(least, toFovea ?? Infinity), Infinity) ?? Infinity;
  return {
    ...drawn,
    area: patches.reduce((sum, { area }) => sum + area, 0),
    lesions,
    nearest: nearest === Infinity ? null : nearest,
  };
}

/** The disc is that of the optic disc's layer, with the diameter of a circle of its area. An eye that nobody has stated follows from the landmarks. */
export function measurePhoto(
  drawn: readonly Drawn[],
  table: LayerTable,
  { fovea, eye: stated, micronsPerPixel }: Omit<Frame, 'disc'>,
): PhotoMeasures {
  const [outline, cup] = ['OD', CUP].map((wanted) => largest(drawn.find(({ layer }) => layer === wanted)));
  const disc = outline
    ? { x: outline.x, y: outline.y, diameter: 2 * Math.sqrt(outline.area / Math.PI) }
    : null;
  const frame: Frame = {
    disc,
    fovea,
    micronsPerPixel,
    eye: stated ?? (disc && fovea && (disc.x > fovea.x ? 'right' : 'left')),
  };
  return {
    ...frame,
    layers: drawn.map((each) => measureLayer(each, table, frame)),
    cupToDisc:
      outline && cup ? { vertical: cup.height / outline.height, area: cup.area / outline.area } : null,
  };
}

export const UNITS = { px: 'Pixels', dd: 'Disc diameters', um: 'Microns' };
export type Unit = keyof typeof UNITS;

/** A length in pixels or, with a `power` of 2, an area. Null where the photo has no such scale. */
export function inUnit(
  pixels: number | null,
  unit: Unit,
  { disc, micronsPerPixel }: Pick<Frame, 'disc' | 'micronsPerPixel'>,
  power = 1,
): number | null {
  const scale = { px: 1, dd: disc && 1 / disc.diameter, um: micronsPerPixel }[unit];
  return pixels === null || scale === null ? null : pixels * scale ** power;
}
