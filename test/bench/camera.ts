// A camera that no bundled model has seen: hazy, off-colour and noisy, with dust on its sensor and glints in its lens.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import sharp from 'sharp';
import { svg } from '../support/pictures.ts';

/** In the same places in every photo, as a camera's faults are. */
function faults(width: number, height: number) {
  const random = randomLcg(0.7);
  const spot = (fill: string, opacity: number, least: number) => {
    const x = width / 2 + (random() - 0.5) * height * 0.8;
    const y = height * (0.12 + 0.76 * random());
    return `<circle cx="${x}" cy="${y}" r="${height * least * (1 + random())}" fill="${fill}" opacity="${opacity}"/>`;
  };
  const spots = [
    ...range(24).map(() => spot('#201018', 0.3, 0.003)),
    ...range(12).map(() => spot('#fff8e0', 0.3, 0.003)),
  ];
  return svg(width, height, spots.join(''));
}

export async function throughOtherCamera(path: string, seed: number) {
  const { width, height } = await sharp(path).metadata();
  const pixels = await sharp(path)
    .composite([{ input: faults(width, height) }])
    .removeAlpha()
    .raw()
    .toBuffer();
  const gains = [0.55, 0.65, 0.6];
  const veil = [45, 40, 50];
  const random = randomLcg(seed);
  for (let i = 0; i < pixels.length; i += 3) {
    if (pixels[i] < 20) continue;
    const noise = (random() - 0.5) * 8;
    for (let c = 0; c < 3; c++) pixels[i + c] = pixels[i + c] * gains[c] + veil[c] + noise;
  }
  return sharp(pixels, { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 90 })
    .toBuffer();
}
