// How the models do on each camera's test photos (docs/accuracy.md). It leaves SET.json for recordResults.ts.
// Usage: node test/bench/cameras.ts FOLDER [--models DIR] SET…   (idrid, deepdrid, jsiec, mfiddr, hrf)
import { median, rollup } from 'd3-array';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { analyseProject } from '../../electron/engine/jobs/analyseProject.ts';
import type { Evaluation } from '../../electron/engine/jobs/evaluateProject.ts';
import { areaUnderRoc } from '../../electron/engine/learning/statistics.ts';
import { BUNDLED_MODELS } from '../../electron/engine/locations.ts';
import { readModelSet } from '../../electron/engine/networks/modelSet.ts';
import { allPhotos } from '../../electron/engine/project/photos.ts';
import { predictionOf } from '../../electron/engine/project/predictions.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { getVisit, visitIdOf } from '../../electron/engine/project/visits.ts';
import { withInterval } from '../../shared/evaluation.ts';
import { seriousIn, showsRetina, suspectedIn, type Findings } from '../../shared/findings.ts';
import { referralReason } from '../../shared/grading.ts';
import { withPartners } from '../../shared/screening/macula.ts';
import { readCsv, redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';

interface Photo {
  path: string;
  /** The cells of its label table. */
  labels: Record<string, string>;
  kind: string;
}

const JSIEC_GRADES: Record<string, string> = {
  Normal: '0',
  'Tessellated fundus': '0',
  DR1: '1',
  DR2: '2',
  DR3: '3',
};
const JSIEC_KINDS: [RegExp, string][] = [
  [/RVO|RAO|RD$|^Disc swelling|^Maculopathy|^ERM|^MH|^CSCR|^VKH/, 'serious'],
  [/^Blur/, 'unreadable'],
  [/^Large optic cup|glaucoma/, 'glaucoma'],
];
const HRF_KINDS: Record<string, string> = { h: 'grade 0', g: 'glaucoma', dr: 'diabetic' };

const rowsOf = (set: string) =>
  readCsv(join(DATA, set, 'labels.csv')).filter(({ split }) => split !== 'train');
const gradedIn = (set: string) => () =>
  rowsOf(set).map(({ file, dr_grade, patient_id, eye, overall_quality = '' }) => ({
    path: join(DATA, set, file),
    labels: { dr_grade, patient_id, eye, overall_quality },
    kind: `grade ${dr_grade}`,
  }));

const SETS: Record<string, () => Photo[]> = {
  idrid: () =>
    readCsv(
      join(DATA, 'idrid/B. Disease Grading/2. Groundtruths/b. IDRiD_Disease Grading_Testing Labels.csv'),
    ).map((row) => ({
      path: join(DATA, `idrid/B. Disease Grading/1. Original Images/b. Testing Set/${row['Image name']}.jpg`),
      labels: { dr_grade: row['Retinopathy grade'], edema_risk: row['Risk of macular edema '] },
      kind: `grade ${row['Retinopathy grade']}`,
    })),
  deepdrid: gradedIn('deepdrid'),
  mfiddr: gradedIn('mfiddr'),
  jsiec: () =>
    rowsOf('jsiec').map(({ file, diagnosis }) => ({
      path: join(DATA, 'jsiec', file),
      labels: { dr_grade: JSIEC_GRADES[diagnosis] ?? '' },
      kind:
        diagnosis in JSIEC_GRADES
          ? `grade ${JSIEC_GRADES[diagnosis]}`
          : (JSIEC_KINDS.find(([pattern]) => pattern.test(diagnosis))?.[1] ?? 'other'),
    })),
  // No grading model has seen any of it.
  hrf: () =>
    readCsv(join(DATA, 'vessels/labels.csv'))
      .filter(({ file }) => file.startsWith('hrf/'))
      .map(({ file }) => ({
        path: join(DATA, 'vessels', file),
        labels: {},
        kind: HRF_KINDS[/_([a-z]+)\./.exec(file)?.[1] ?? ''],
      })),
};

const { values, positionals } = parseArgs({
  options: { models: { type: 'string' } },
  allowPositionals: true,
});
const [folder, ...sets] = positionals;
const modelFolder = values.models ?? BUNDLED_MODELS;
const models = readModelSet(modelFolder);

async function importSet(set: string, photos: Photo[]) {
  const into = join(folder, `${set} photos`);
  mkdirSync(into, { recursive: true });
  for (const { path } of photos) copyFileSync(path, join(into, basename(path)));
  const rows = photos
    .filter(({ labels }) => labels.dr_grade)
    .map(({ path, labels }) => [basename(path), ...Object.values(labels)].join());
  if (rows.length > 0)
    writeFileSync(
      join(into, 'labels.csv'),
      [['file', ...Object.keys(photos[0].labels)].join(), ...rows].join('\n'),
    );
  await redfreeJson('import', join(folder, set), into);
}

async function findingsOf(set: string) {
  using project = openProject(join(folder, set));
  const { db } = project;
  await analyseProject({ project }, { models });
  const found = new Map<string, Findings | undefined>();
  for (const visit of new Set(allPhotos(db).map(({ id }) => visitIdOf(db, id)))) {
    const fields = getVisit(db, visit).fields.map((field) => ({
      ...field,
      prediction: predictionOf(db, field.id, models.version),
    }));
    for (const { name, prediction } of withPartners(fields)) found.set(name, prediction?.findings);
  }
  return found;
}

function summary(all: Findings[]) {
  const count = (holds: (findings: Findings) => unknown) => all.filter(holds).length;
  const marks = all.filter(showsRetina).map(({ counts }) => Object.values(counts).reduce((a, b) => a + b));
  return {
    photos: all.length,
    referred: count(referralReason),
    'not retina': count(({ status }) => status === 'not_retina'),
    ungradable: count(({ status }) => status === 'ungradable'),
    'grade 2+': count((each) => each.status === 'graded' && each.grade >= 2),
    'grade 4': count((each) => each.status === 'graded' && each.grade === 4),
    serious: count((each) => seriousIn(each).length),
    'any flag': count((each) => suspectedIn(each).length),
    glaucoma: count((each) => suspectedIn(each).includes('glaucoma')),
    'median marks': median(marks),
  };
}

for (const set of sets) {
  const photos = SETS[set]();
  if (!existsSync(join(folder, set))) await importSet(set, photos);
  const found = await findingsOf(set);
  const cases = photos.map(({ path, kind }) => ({
    kind,
    findings: found.get(basename(path)) ?? { status: 'unreadable' as const, reason: '' },
  }));
  console.log(set, models.version);
  console.table(
    Object.fromEntries(
      [
        ...rollup(
          cases,
          (some) => summary(some.map(({ findings }) => findings)),
          ({ kind }) => kind,
        ),
      ].sort(),
    ),
  );
  const cups = cases.flatMap(({ kind, findings }) =>
    /glaucoma|grade 0/.test(kind) && showsRetina(findings)
      ? [{ truth: kind === 'glaucoma', chance: findings.diseases.glaucoma ?? 0 }]
      : [],
  );
  console.log('Glaucoma against healthy, AUC:', areaUnderRoc(cups));

  const evaluation = (await redfreeJson(
    'evaluate',
    join(folder, set),
    '--models',
    modelFolder,
  )) as Evaluation;
  if (!values.models) writeFileSync(join(folder, `${set}.json`), JSON.stringify(evaluation));
  const scores = evaluation.groups.find(({ group }) => group === 'independent');
  for (const figure of scores?.figures ?? [])
    console.log(`  ${figure.name} (${figure.photos}): ${withInterval(figure)}`);
  console.log(JSON.stringify(scores?.confusion));
}
