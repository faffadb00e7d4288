import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { localDate } from '../../../../shared/calendar.ts';
import type { LesionClass } from '../../../../shared/layers.ts';
import { EYES } from '../../../../shared/screening/eye.ts';
import { codesOf } from '../../../../shared/words.ts';
import { toCsv } from '../../formats/csv.ts';
import { SAMPLE_PHOTO } from '../../locations.ts';
import { lesionsOf, PATIENTS, photoNameOf, SIDE, type PaintedLesion } from './patients.ts';

const LOOKS: Record<LesionClass, { colour: string; opacity: number; blur: number }> = {
  MA: { colour: '#c21e1e', opacity: 0.9, blur: 1.4 },
  HE: { colour: '#bd1c1c', opacity: 0.85, blur: 3 },
  EX: { colour: '#ffd477', opacity: 0.9, blur: 1.1 },
  SE: { colour: '#ffb98f', opacity: 0.75, blur: 7 },
};

function drawing(lesions: readonly PaintedLesion[]): Buffer {
  const layers = Object.entries(LOOKS).map(([kind, { colour, opacity, blur }]) => {
    const shapes = lesions
      .filter((lesion) => lesion.kind === kind)
      .map(
        ({ box: { x, y, width, height } }) =>
          `<ellipse cx="${x + width / 2}" cy="${y + height / 2}" rx="${width / 2}" ry="${height / 2}"/>`,
      );
    return `<filter id="${kind}" filterUnits="userSpaceOnUse"><feGaussianBlur stdDeviation="${blur}"/></filter>
      <g filter="url(#${kind})" fill="${colour}" opacity="${opacity}">${shapes.join('')}</g>`;
  });
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${SIDE}">${layers.join('')}</svg>`,
  );
}

/** Writes the sample project's photos, and the clinic's list for them. */
export async function paintSamplePhotos(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const rows = [];
  for (const [i, patient] of codesOf(PATIENTS).entries()) {
    for (const eye of EYES) {
      const file = photoNameOf(patient, eye);
      await sharp(SAMPLE_PHOTO)
        .flop(eye === 'right')
        .composite([{ input: drawing(lesionsOf(patient, eye)) }])
        .jpeg({ quality: 93 })
        .toFile(join(folder, file));
      const details = { name: 'Simulated patient', birth_date: `${1950 + 5 * i}-01-01` };
      rows.push({ file, patient, eye, date: localDate(Date.now()), ...details });
    }
  }
  await writeFile(
    join(folder, 'list.csv'),
    toCsv(['file', 'patient', 'name', 'birth_date', 'date', 'eye'], rows),
  );
}
