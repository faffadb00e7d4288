// Measures masks and the model's maps. The vessels take about a second, so this runs in a worker.
import type { Layer } from '../../../shared/layers.ts';
import type { Size } from '../../../shared/geometry.ts';
import { area, type Mask } from '../../../shared/masks/mask.ts';
import { proposedMask, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { patchesOf, type Shapes } from '../../../shared/measurements/photo.ts';
import { measureVessels } from '../../../shared/measurements/vessels.ts';
import type { Picture } from '../formats/photo.ts';
import { findRetina } from '../imaging/retina.ts';

export type Measurable = { layer: Layer } & ({ mask: Mask } | (ProbabilityMap & { threshold: number }));

/** The photo is opened only if there are vessels, whose measures need its field of view. */
export async function shapesOf(
  layers: readonly Measurable[],
  photo: Size,
  open: () => Promise<Picture>,
): Promise<Shapes[]> {
  const retina = layers.some(({ layer }) => layer === 'VS') ? await findRetina(await open()) : null;
  const field = retina
    ? { area: area(polygon(retina.outline, photo)), width: retina.square.side }
    : { area: 0, width: photo.width };
  return layers.map((each) => {
    const mask = 'mask' in each ? each.mask : proposedMask(each, photo, each.threshold);
    return {
      patches: patchesOf(mask, photo.width),
      vessels: each.layer === 'VS' ? measureVessels(mask, photo, field) : null,
    };
  });
}
