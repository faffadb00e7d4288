// How many clean photos a de-identified export leaves out, and how much retina it blacks out on the rest.
// node test/bench/apertures.ts PHOTOS_OF_EACH FOLDER…
import { max, median } from 'd3-array';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contentHash, decodePhoto } from '../../electron/engine/formats/photo.ts';
import { findAperture } from '../../electron/engine/imaging/aperture.ts';
import { findRetina } from '../../electron/engine/imaging/retina.ts';
import { area, subtract } from '../../shared/masks/mask.ts';
import { polygon } from '../../shared/masks/shapes.ts';

const [count, ...folders] = process.argv.slice(2);
const shuffled = (name: string) => contentHash(Buffer.from(name));

for (const folder of folders) {
  const names = readdirSync(folder)
    .filter((name) => /\.(jpg|webp)$/.test(name))
    .sort((a, b) => shuffled(a).localeCompare(shuffled(b)))
    .slice(0, Number(count));
  const lost: number[] = [];
  const leftOut: string[] = [];
  for (const name of names) {
    const photo = await decodePhoto(readFileSync(join(folder, name)));
    const aperture = await findAperture(photo);
    if (typeof aperture === 'string') leftOut.push(`${name} (${aperture})`);
    else {
      // The retina is what the models are shown.
      const retina = polygon((await findRetina(photo))?.outline ?? [], photo);
      lost.push((100 * area(subtract(retina, aperture))) / area(retina));
    }
  }
  const [usual, most] = [median(lost), max(lost)].map((share) => share?.toFixed(2));
  console.log(
    `${folder}: ${leftOut.length} of ${names.length} left out; retina lost: median ${usual}%, most ${most}%`,
  );
  for (const line of leftOut) console.log(`  ${line}`);
}
