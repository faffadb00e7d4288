// A quick part of each test split, against floors well below the figures in docs/accuracy.md. It catches a broken
// model or a broken step around one. The photos are simply the first of each kind.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Evaluation } from '../../../electron/engine/jobs/evaluateProject.ts';
import { readCsv, redfreeJson } from '../../support/cli.ts';
import { DATA, hasData, scratch } from '../../support/files.ts';

const FLOORS = {
  'Grade, quadratic kappa': 0.55,
  'Referable, AUC': 0.8,
  'Referable, sensitivity': 0.8,
  'Edema risk, accuracy': 0.5,
  'Vessels, Dice': 0.74,
  'Glaucoma, AUC': 0.7,
  'AMD, AUC': 0.7,
  'Pathological myopia, AUC': 0.9,
};

test.runIf(hasData())('the bundled models stay above their floors', async () => {
  using folder = scratch();
  const bring = (...path: string[]) =>
    basename(folder.write(`in/${basename(join(...path))}`, readFileSync(join(DATA, ...path))));
  const grading = 'idrid/B. Disease Grading';
  const grades = readCsv(join(DATA, grading, '2. Groundtruths/b. IDRiD_Disease Grading_Testing Labels.csv'));
  const graded = ['0', '0', '2', '3', '4'].flatMap((grade, i) =>
    grades.filter((row) => row['Retinopathy grade'] === grade).slice(2 * i, 2 * i + 2),
  );
  const gradeRows = graded.map((row) =>
    [
      bring(grading, '1. Original Images/b. Testing Set', `${row['Image name']}.jpg`),
      row['Retinopathy grade'],
      row['Risk of macular edema '],
    ].join(),
  );
  folder.write('in/grades.csv', ['file,dr_grade,edema_risk', ...gradeRows].join('\n'));
  const odir = readCsv(join(DATA, 'odir/labels.csv')).filter(({ split }) => split === 'test');
  const eyes = new Set(
    ['glaucoma', 'amd', 'pathological_myopia', 'normal'].flatMap((kind) =>
      odir.filter((row) => row[kind] === '1').slice(0, 6),
    ),
  );
  const diseaseRows = [...eyes].map((row) =>
    [bring('odir', row.file), row.glaucoma, row.amd, row.pathological_myopia].join(),
  );
  folder.write('in/diseases.csv', ['file,glaucoma,amd,pathological_myopia', ...diseaseRows].join('\n'));
  for (const row of readCsv(join(DATA, 'vessels/labels.csv'))
    .filter(({ split }) => split === 'test')
    .slice(0, 1))
    for (const file of [row.file, row.mask]) bring('vessels', file);

  expect(await redfreeJson('import', folder.path('p'), folder.path('in'))).toMatchObject({ refused: [] });
  const { groups } = (await redfreeJson(
    'evaluate',
    folder.path('p'),
    '--plots',
    folder.path('plots'),
  )) as Evaluation;
  const { figures } = groups[0];
  for (const [name, floor] of Object.entries(FLOORS))
    expect(figures.find((figure) => figure.name === name)?.value, name).toBeGreaterThanOrEqual(floor);
  expect(readdirSync(folder.path('plots'))).toContain('independent-roc.svg');
});
