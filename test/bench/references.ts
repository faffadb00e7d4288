// Runs a method's own features through scikit-learn, LightGBM or PyTorch, and scores that beside our row (docs/methods.md).
// Usage: node test/bench/references.ts PROJECT METHOD PYTHON, once methods.ts has run the method on that project.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { settle } from '../../electron/engine/jobs/study/methodFeatures.ts';
import { studySamples } from '../../electron/engine/jobs/study/studySamples.ts';
import { withFeatures } from '../../electron/engine/jobs/study/studyTasks.ts';
import { WorkerProcess } from '../../electron/engine/jobs/workerProcess.ts';
import * as drdr2 from '../../electron/engine/methods/drdr2.ts';
import type * as entropy from '../../electron/engine/methods/entropy.ts';
import * as grml from '../../electron/engine/methods/grmlFeatures.ts';
import type { Described, Outcome, Spot, Study } from '../../electron/engine/methods/method.ts';
import * as prasad from '../../electron/engine/methods/prasad.ts';
import { scoreOutcomes } from '../../electron/engine/methods/scores.ts';
import { loadMethod } from '../../electron/engine/methods/table.ts';
import * as wang from '../../electron/engine/methods/wang.ts';
import { startBackend } from '../../electron/engine/networks/backend.ts';
import { modelsInUse } from '../../electron/engine/project/modelVersions.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { studyOf } from '../../electron/engine/project/studies.ts';
import { withInterval } from '../../shared/evaluation.ts';
import { METHODS, type MethodName } from '../../shared/methods.ts';
import type { StudyRow } from '../../shared/studies.ts';
import { scratch } from '../support/files.ts';

const [path, name, python] = process.argv.slice(2) as [string, MethodName, string];

/** The parts of a study as rows of numbers. */
function rowsOf<F>(study: Study<F>, row: (photo: Described<F>) => ArrayLike<number>) {
  const part = (photos: Described<F>[]) =>
    photos.map((photo) => ({
      ...photo,
      features: undefined,
      marked: undefined,
      row: Array.from(row(photo)),
    }));
  return { training: part(study.training), validation: part(study.validation), test: part(study.test) };
}

const INPUTS: Record<MethodName, (study: never) => object | Promise<object>> = {
  wang: (study: Study<wang.Features>) => rowsOf(study, wang.rowOf),
  drdr2(study: Study<Spot[]>) {
    const { training, validation, test } = rowsOf(study, ({ features, eye }) => drdr2.rowOf(features, eye));
    const all = [...study.training, ...study.validation];
    const labelled = [...training, ...validation].map(({ row }, i) => ({ row, label: all[i].label }));
    return { training: drdr2.pruned(labelled).kept, validation: [], test };
  },
  prasad(study: Study<prasad.Features>) {
    const all = [...study.training, ...study.validation];
    const selected = prasad.selectAmong(
      all,
      Object.keys({ ...all[0].features.texture, ...all[0].features.lesions }),
    );
    return rowsOf(study, ({ features }) => prasad.rowOf(features, selected));
  },
  async grml(study: Study<grml.Features>) {
    const all = [...study.training, ...study.validation, ...study.test];
    const { rows } = await grml.coded(
      all.map(({ features }) => features),
      study.training.length,
    );
    return rowsOf(study, (photo) => rows[all.indexOf(photo)]);
  },
  entropy: (study: Study<entropy.Features>) => rowsOf(study, ({ features }) => features['Entropy, 9 × 9']),
};

await startBackend();
using project = openProject(path);
using worker = new WorkerProcess();
const ours = studyOf(project.db, name);
const chosen = Object.fromEntries(ours?.settings.map((each) => [each.name, each.value]) ?? []);
const settings = settle((await loadMethod(name)).settings, chosen);
const { study, tested } = await studySamples({ project, worker }, modelsInUse(project), name, settings);
using folder = scratch({
  'study.json': JSON.stringify(await INPUTS[name]((await withFeatures(study)) as never)),
});
const printed = execFileSync(
  python,
  [join(import.meta.dirname, 'references.py'), name, folder.path('study.json')],
  {
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 1e8,
  },
);

// Each is named after our row that it stands beside.
const { classOf, classes } = METHODS[name];
const outcomes = JSON.parse(printed.toString()) as Outcome[];
const inWords = (row: StudyRow | undefined) =>
  (['auc', ...(classOf ? (['kappa'] as const) : [])] as const)
    .map(
      (metric) =>
        `${metric} ${withInterval({ value: row?.metrics[metric] ?? NaN, interval: row?.intervals[metric] ?? null })}`,
    )
    .join(', ');
for (const theirs of scoreOutcomes(outcomes, tested, classOf, classOf ? ['Referable'] : classes))
  console.log(
    `${theirs.name}\n  ours: ${inWords(ours?.rows.find((row) => row.name === theirs.name))}\n  theirs: ${inWords(theirs)}`,
  );
