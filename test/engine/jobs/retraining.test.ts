import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyseProject } from '../../../electron/engine/jobs/analyseProject.ts';
import { doubtfulLabels } from '../../../electron/engine/jobs/doubtfulLabels.ts';
import { trainProject, type TrainingResult } from '../../../electron/engine/jobs/train/trainProject.ts';
import { hasSeen } from '../../../electron/engine/networks/modelSet.ts';
import { learningParts } from '../../../electron/engine/project/learningParts.ts';
import {
  adopt,
  modelsInUse,
  modelsOf,
  modelVersions,
  rollBack,
  versionInUse,
} from '../../../electron/engine/project/modelVersions.ts';
import { allPhotos, getPhoto } from '../../../electron/engine/project/photos.ts';
import { shownPrediction } from '../../../electron/engine/project/predictions.ts';
import { openProject, type Project } from '../../../electron/engine/project/project.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { gradeToLearn } from '../../../electron/engine/screening/trainingLabels.ts';
import { referralReason, type Grade } from '../../../shared/grading.ts';
import type { Target } from '../../../shared/training.ts';
import { redfree, redfreeJson } from '../../support/cli.ts';
import { startEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { bundled, trueGrade, unseenCamera } from '../../support/unseenCamera.ts';
import { notRetina } from '../../support/findings.ts';
import { visitIdOf } from '../../../electron/engine/project/visits.ts';
import { erase } from '../../../electron/engine/screening/erase.ts';

const quick = (project: Project, target: Target = 'grade') =>
  trainProject({ project }, { target, depth: 'quick', minutes: 1 }, 'A');
const read = (verdict: Grade, modelVisible: boolean, grader = 'A') =>
  ({ grader, stage: 'first', verdict, edemaRisk: null, modelVisible }) as const;

test('a better model is adopted, travels as a folder, and is rolled back; predictions keep their versions', async () => {
  using folder = scratch();
  const home = await unseenCamera(folder, 'home', 100, 'dr_grade', trueGrade);
  const away = await unseenCamera(folder, 'away', 2, '', () => null);
  const result = (await redfreeJson('train', home, '--target', 'grade')) as TrainingResult;
  expect(result).toMatchObject({ metric: 'quadratic kappa', adopted: true, objections: [], version: 1 });
  expect(result.after).toBeGreaterThan((result.before ?? 1) + 0.4);
  await redfreeJson('models', home, '--export', folder.path('exported'));
  for (const time of ['first', 'again'])
    expect(await redfreeJson('models', away, '--import', folder.path('exported')), time).toMatchObject({
      imported: 1,
      inUse: 0,
    });

  using project = openProject(home);
  const { db } = project;
  const models = modelsInUse(project);
  const shown = () => [
    shownPrediction(db, 2)?.model,
    referralReason(shownPrediction(db, 2)?.findings ?? notRetina),
  ];
  expect(shown()).toEqual([bundled.version, false]);
  // The photos are stand-ins, so a network that ran again would find no retina in them.
  await analyseProject({ project }, { models });
  expect(shown()).toEqual([models.version, expect.stringContaining('retinopathy')]);
  const parts = learningParts(db);
  const seen = hasSeen(models);
  expect(allPhotos(db).map(({ hash }) => seen(hash, ['grade']))).toEqual(
    allPhotos(db).map(({ id }) => parts.get(id) === 'training'),
  );

  const again = await quick(project);
  expect(again).toMatchObject({ before: result.after, adopted: false, labels: result.labels });
  expect(learningParts(db)).toEqual(parts);
  adopt(project, again.version, 'A');
  const rolledBack = () => (rollBack(project, 'A'), versionInUse(db));
  expect([rolledBack(), rolledBack()]).toEqual([1, null]);
  expect(rolledBack).toThrow(/nothing to roll back/);
  expect(shown()).toEqual([bundled.version, false]);

  const listed = () => modelVersions(db)[0].report?.changed.map(({ photoId }) => photoId);
  const [erased, ...others] = listed() ?? [];
  erase(project, { patientId: null, visitId: visitIdOf(db, erased) }, 'A');
  expect(listed()).toEqual(others);

  writeFileSync(folder.path('exported/vessels/weights.bin'), 'cut');
  expect(await redfree(['models', away, '--import', folder.path('exported')])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/vessels cannot be used: its weights are not/) as string,
  });
  using copy = openProject(away);
  expect(modelsOf(copy, 1).version).toBe(models.version);
});

test('shuffled labels are reported on and not adopted, and damaged models lock nobody out', async () => {
  using folder = scratch();
  const path = await unseenCamera(
    folder,
    'p',
    100,
    'dr_grade,glaucoma',
    (n) => `${((n * n) % 11) % 5},${n % 2}`,
  );
  {
    using project = openProject(path);
    const result = await quick(project);
    expect(result.adopted).toBe(false);
    expect(result.after).toBeLessThan(0.4);
    expect(result.objections.join()).toMatch(/not shown to be of use/);
    expect(versionInUse(project.db)).toBeNull();
    const diseases = await quick(project, 'diseases');
    expect(diseases.after).toBeGreaterThan(0.9);
    adopt(project, diseases.version, 'A');
    const weights = join(modelsInUse(project).folders.diseases, 'weights.bin');
    writeFileSync(weights, readFileSync(weights).reverse());
    rmSync(join(path, 'cache'), { recursive: true, force: true });
  }
  using engine = await startEngine(folder.path());
  await engine.api.openProject.mutate(path);
  expect((await engine.api.models.list.query()).damage).toMatch(/diseases-\w+ cannot be used/);
  await engine.api.setGrader.mutate('A');
  await engine.api.models.rollBack.mutate();
  expect(await engine.api.models.list.query()).toMatchObject({ damage: null, inUse: null });
});

test('too few labels are named; disputed ones do not teach; one blind label does not stop the assisted ones from judging', async () => {
  using folder = scratch();
  using project = openProject(await unseenCamera(folder, 'p', 48, '', () => null));
  const { db } = project;
  const grade = (id: number) => (id % 2 ? 0 : 2);
  await expect(quick(project)).rejects.toThrow(/too few photos with a final grade: 0, where 14/);
  for (let id = 1; id <= 40; id++) addRead(db, id, read(grade(id), true));
  addRead(db, 40, read(0, false, 'B'));
  expect(gradeToLearn(db, getPhoto(db, 40)).label).toBeNull();
  addRead(db, 40, { ...read(2, true, 'C'), stage: 'arbitration' });
  expect(gradeToLearn(db, getPhoto(db, 40)).label).toEqual({
    truth: { grade: 2, edemaRisk: null },
    assisted: false,
  });
  addRead(db, 40, { ...read(2, true, 'C'), stage: 'arbitration', verdict: null });

  const assisted = await quick(project);
  expect(assisted.labels.notes).toEqual([
    expect.stringMatching(/answer in view, which favour the current model: 10/),
  ]);
  expect(assisted.objections.join()).toMatch(/too few referable held-out photos to judge sensitivity: 5/);
  const [heldOut] = [...learningParts(db)].find(([, part]) => part === 'held-out') ?? [0];
  addRead(db, heldOut, read(grade(heldOut), false));
  expect((await quick(project)).labels).toMatchObject({
    heldOut: 10,
    notes: [expect.stringMatching(/blind.*: 1/), expect.stringMatching(/answer in view.*: 9/)],
  });

  addRead(db, 41, read(4, false));
  const { checkThese } = await doubtfulLabels(db, bundled);
  expect(checkThese).toContainEqual({
    id: 41,
    name: '040.png',
    against: 'model',
    why: expect.stringMatching(/has grade 4, but the model/) as string,
  });
});
