import type { Square } from '../../../shared/geometry.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Crop } from '../imaging/retina.ts';
import { chancesOf, type Network } from '../networks/network.ts';

function channelOf(chances: Float32Array, channel: number, channels: number, inside: Uint8Array): Uint8Array {
  const values = new Uint8Array(inside.length);
  for (let i = 0, at = channel; i < values.length; i++, at += channels) {
    const level = chances[at] * inside[i];
    if (level >= 0.5) values[i] = level + 0.5;
  }
  return values;
}

/** One map for each class of each network, by its name and with nothing outside the retina. */
export async function segment(
  networks: readonly Network[],
  crop: Crop,
  square: Square,
): Promise<Record<string, ProbabilityMap>> {
  const chances = await chancesOf(networks, crop);
  return Object.fromEntries(
    networks.flatMap(({ card: { classes } }, n) =>
      classes.map((name, channel) => [
        name,
        { values: channelOf(chances[n], channel, classes.length, crop.inside), size: crop.width, square },
      ]),
    ),
  );
}
