import type { Square } from '../../../shared/geometry.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Crop } from '../imaging/retina.ts';
import { chancesOf, type Network } from '../networks/network.ts';

/** One map for each of the network's classes, with nothing outside the retina. */
export async function segment(network: Network, crop: Crop, square: Square): Promise<ProbabilityMap[]> {
  const [chances] = await chancesOf(network, crop);
  const { classes } = network.card;
  return classes.map((_, channel) => {
    const values = new Uint8Array(crop.inside.length);
    for (let i = 0; i < values.length; i++)
      values[i] = chances[i * classes.length + channel] * crop.inside[i] + 0.5;
    return { values, size: crop.width, square };
  });
}
