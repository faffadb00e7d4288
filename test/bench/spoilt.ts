// What becomes of diseased eyes whose photos are blurred, dark or half covered (docs/accuracy.md).
// Usage: node test/bench/spoilt.ts [training|testing] [COUNT]. Thresholds may be tried on the training split only.
import { rollup } from 'd3-array';
import { join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import { readCsv, redfreeJson } from '../support/cli.ts';
import { DATA, scratch } from '../support/files.ts';
import { svg } from '../support/pictures.ts';

const covered = (rectangle: string) => (photo: Sharp) =>
  photo.composite([{ input: svg(1608, 1068, rectangle) }]);
const FAULTS: Record<string, (photo: Sharp) => Sharp> = {
  blurred: (photo) => photo.blur(4),

  'a quarter as bright': (photo) => photo.linear(0.25, 0),

  'top covered': covered('<rect width="1608" height="534"/>'),
  'right covered in grey': covered('<rect x="804" width="804" height="1068" fill="#555"/>'),
  'left covered': covered('<rect width="760" height="1068"/>'),
};

const grading = join(DATA, 'idrid', 'B. Disease Grading');
const [letter, split] = process.argv[2] === 'training' ? ['a', 'Training'] : ['b', 'Testing'];
// Moderate disease is the easiest to hide.
const eyes = readCsv(join(grading, '2. Groundtruths', `${letter}. IDRiD_Disease Grading_${split} Labels.csv`))
  .filter((row) => row['Retinopathy grade'] === '2')
  .slice(-Number(process.argv[3] ?? 10));
using folder = scratch();
for (const [fault, spoil] of Object.entries(FAULTS)) {
  for (const { 'Image name': name } of eyes) {
    const photo = sharp(join(grading, '1. Original Images', `${letter}. ${split} Set`, `${name}.jpg`));
    folder.write(`in/${fault}/${name}.jpg`, await spoil(photo).jpeg({ quality: 92 }).toBuffer());
  }
}
await redfreeJson('analyze', folder.path('in'), '--out', folder.path('out'));
const outcome = (row: Record<string, string>) =>
  row.status === 'graded'
    ? row.referable === 'yes'
      ? 'graded and referred'
      : `NOT REFERRED (${row.referable_probability})`
    : row.status;
console.log(
  rollup(
    readCsv(folder.path('out/results.csv')),
    ({ length }) => length,
    ({ file }) => file.split('/')[0],
    outcome,
  ),
);
