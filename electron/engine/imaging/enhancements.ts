// How two of the published methods prepare the green channel.
import { cumsum, deviation, mean } from 'd3-array';
import { asPicture, greenOf, luminanceOf, type Grey } from './grey.ts';
import { claheOf, medianFiltered, morphed } from './greyOps.ts';
import type { Crop } from './retina.ts';

/** Three deviations either side of the retina's mean span the range. */
export function standardised(grey: Grey, inside: Uint8Array): Grey {
  const lit = grey.values.filter((_, i) => inside[i]);
  const centre = mean(lit) ?? 0;
  const spread = deviation(lit) || 1;
  const levels = Uint8ClampedArray.from(
    { length: 256 },
    (_, level) => 128 + ((level - centre) / spread) * (128 / 3),
  );
  return { ...grey, values: grey.values.map((value, i) => inside[i] && levels[value]) };
}

/** Kim's bi-histogram equalisation: each side of the mean is equalised within itself, so the brightness stays. */
export function equalisedAboutMean(grey: Grey, inside: Uint8Array): Grey {
  const lit = grey.values.filter((_, i) => inside[i]);
  const counts = new Float64Array(256);
  for (const value of lit) counts[value]++;
  const below = cumsum(counts);
  const middle = Math.floor(mean(lit) ?? 0);
  const levels = Uint8ClampedArray.from(below, (count, level) =>
    level <= middle
      ? (middle * count) / below[middle]
      : middle + 1 + ((254 - middle) * (count - below[middle])) / (lit.length - below[middle]),
  );
  return { ...grey, values: grey.values.map((value, i) => inside[i] && levels[value]) };
}

export async function wangSteps(field: Crop): Promise<Record<'Standardised' | 'Closed' | 'Equalised', Grey>> {
  const Standardised = standardised(greenOf(field), field.inside);
  const Closed = await morphed(Standardised, 'CLOSE', 3);
  return { Standardised, Closed, Equalised: equalisedAboutMean(Closed, field.inside) };
}

export const PRASAD_BOX = { width: 720, height: 560 };

export async function prasadEnhanced(field: Crop): Promise<Grey> {
  return claheOf(await medianFiltered(greenOf(field), 3));
}

/** For a network whose card asks for `equalised-grey`, as Wang's vessel U-Net does. Others take the crop as it is. */
export async function asCardAsks(crop: Crop, { normalise }: { normalise: string }): Promise<Crop> {
  if (normalise !== 'equalised-grey') return crop;
  return { ...crop, ...asPicture(await claheOf(standardised(luminanceOf(crop), crop.inside))) };
}
