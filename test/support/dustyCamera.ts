import { range } from 'd3-array';
import sharp from 'sharp';
import { sample, svg } from './pictures.ts';

export const SPECKS = range(8).map((n) => ({ x: 150 + 30 * n, y: 130 + ((n * 3 + 1) % 8) * 35 }));

/** The sample, turned so that each `n` is another retina under the same sensor. `drawn` is on the retina, as SVG. */
export async function throughCamera(n: number, { dusty = true, drawn = '' } = {}) {
  const turned = await sample(520)
    .rotate(n * 37, { background: '#000' })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const [left, top] = [turned.info.width, turned.info.height].map((side) => (side - 520) >> 1);
  const dust = SPECKS.map(({ x, y }) => `<circle cx="${x}" cy="${y}" r="3" opacity="0.15"/>`);
  return sharp(turned.data, { raw: turned.info })
    .extract({ left, top, width: 520, height: 520 })
    .composite([{ input: svg(520, 520, drawn + (dusty ? dust.join('') : '')) }])
    .removeAlpha()
    .png()
    .toBuffer();
}
