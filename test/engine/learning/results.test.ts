// What training, scores and studies leave out, when they go out of date, and what they hide from a blind grader.
import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { labelledPhotos, splitMaterial } from '../../../electron/engine/jobs/train/material.ts';
import { GRADE_LABELS } from '../../../electron/engine/jobs/train/subjects.ts';
import { forgetPhotos } from '../../../electron/engine/project/forgetPhotos.ts';
import { modelVersions } from '../../../electron/engine/project/modelVersions.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { studyOf } from '../../../electron/engine/project/studies.ts';
import { getVisit, visitIdOf } from '../../../electron/engine/project/visits.ts';
import { setEye } from '../../../electron/engine/project/placements.ts';
import type { Grade } from '../../../shared/grading.ts';
import { readCsv, redfree } from '../../support/cli.ts';
import { startEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { signAs, visitRead } from '../../support/reads.ts';
import { bundled, trueGrade, unseenCamera } from '../../support/unseenCamera.ts';

const folder = scratch();
const read = (grader: string, verdict: Grade | 'ungradable', modelVisible = false) =>
  ({ grader, stage: 'first', verdict, edemaRisk: null, modelVisible }) as const;
const gradeOf = (id: number) => (id % 2 ? 0 : 2);

// Photo 1 is disputed, 2 is ungradable, and 97 to 100 have no label.
const path = await unseenCamera(folder, 'p', 100, 'dr_grade,glaucoma', (n) =>
  n < 2 || n >= 96 ? null : `${trueGrade(n)},${n % 2}`,
);
const engine = await startEngine(folder.path());
const { api, workstation } = engine;
await api.setGrader.mutate('Ann');
await api.openProject.mutate(path);
const { db } = workstation.projectFor(workstation.current?.key).project;
addRead(db, 1, read('Ann', 0));
addRead(db, 1, read('Bob', 3));
addRead(db, 2, read('Cy', 'ungradable'));
afterAll(() => [engine, folder].forEach((each) => each[Symbol.dispose]()));

const LEFT_OUT = [
  { photoId: 1, name: '000.png', work: 'grade', author: 'Ann', reason: 'disputed' },
  { photoId: 1, name: '000.png', work: 'grade', author: 'Bob', reason: 'disputed' },
  { photoId: 2, name: '001.png', work: 'grade', author: 'Cy', reason: 'ungradable' },
];
const study = async () => (await api.methods.list.query()).find(({ name }) => name === 'prasad')?.result;
const report = async () => (await api.models.list.query()).versions[0].report;
const scores = () => api.project.evaluation.query();
const spread = () => api.methods.mostSuspect.query();
const staleness = async () =>
  (await Promise.all([scores(), study(), spread()])).map((each) => each?.outOfDate);

await api.project.evaluate.mutate();
await api.methods.spread.mutate('network');
workstation.current?.start({ kind: 'study', method: 'prasad', settings: {} });
await engine.idle();

/** Signs a visit of one photo. */
function signPhoto(grader: string, photoId: number, typedGrade: Grade) {
  setEye(db, photoId, 'right');
  const visit = getVisit(db, visitIdOf(db, photoId));
  signAs(db, visit, visitRead({ typedGrade }, { view: 'missing' }), grader);
}

test('a score and a study list what they leave out, and go out of date with the labels that they read', async () => {
  expect((await scores())?.leftOut).toEqual(LEFT_OUT);
  expect((await study())?.leftOut).toEqual(LEFT_OUT);
  expect((await study())?.provenance?.models).toEqual({ model: bundled.version, version: null });
  expect(await staleness()).toEqual([[], [], []]);
  addRead(db, 97, read('Ann', 0));
  expect(await staleness()).toEqual([['labels'], ['labels'], []]);
  signPhoto('Ann', 98, 2);
  expect(await staleness()).toEqual([['labels'], ['labels'], ['labels']]);
});

test('under grade-then-reveal, Check these, Scores, studies and spread labels show only what the grader has signed', async () => {
  addRead(db, 99, read('Bob', 4));
  const checked = async () => (await api.models.doubtfulLabels.query()).checkThese.map(({ id }) => id);
  expect(await checked()).toEqual(expect.arrayContaining([4, 98, 99]));
  expect((await scores())?.groups[0].confusion).toHaveLength(5);
  expect((await spread())?.photos).toHaveLength(6);

  await api.screening.setPolicy.mutate({ gradeThenReveal: true });
  expect(await checked()).toEqual([98]);
  expect((await spread())?.photos.map(({ id }) => id)).toEqual([98]);
  expect(await scores()).toMatchObject({ withheld: true, groups: [{ confusion: null, plots: [] }] });
  expect((await scores())?.groups[0].figures[0]).toMatchObject({
    name: 'Grade, quadratic kappa',
    photos: 94,
  });
  expect((await study())?.rows.at(-1)).toMatchObject({ confusion: [], questions: [] });
  await api.setGrader.mutate('Bob');
  expect(await checked()).toEqual([]);
  await api.screening.setPolicy.mutate({ gradeThenReveal: false });
});

test('training lists what it leaves out, hides changed photos from a blind grader, and outdates what came before', async () => {
  await api.models.train.mutate({ target: 'grade', depth: 'quick', minutes: 1 });
  await engine.idle();
  expect(await report()).toMatchObject({ leftOut: LEFT_OUT, objections: [], withheld: false });
  expect((await staleness()).slice(1)).toEqual([
    ['labels', 'models'],
    ['labels', 'models'],
  ]);
  const out = await api.methods.export.mutate({ method: 'prasad', parent: folder.path() });
  expect(readCsv(`${out}/prasad.csv`).at(-1)?.name).toBe('The model in use at the time (the bundled models)');
  expect(readFileSync(`${out}/prasad.json`, 'utf8')).not.toMatch(/Bob|\.png/);

  const [first, ...others] = (await report())?.changed ?? [];
  expect(others.length).toBeGreaterThan(5);
  signPhoto('Bob', first.photoId, gradeOf(first.photoId));
  await api.screening.setPolicy.mutate({ gradeThenReveal: true });
  expect(await report()).toMatchObject({ changed: [first], confusion: null, withheld: true });
  await api.screening.setPolicy.mutate({ gradeThenReveal: false });
});

test('a forgotten photo leaves every stored list with its authors, and results that have no such lists still show', async () => {
  const stored = () => [modelVersions(db)[0].report, studyOf(db, 'prasad')];
  const [erased, ...others] = (await report())?.changed ?? [];
  const referral = (photoId: number) => ({ photoId, label: null, before: 'referable', after: 'notReferred' });
  db.prepare("UPDATE model_version SET report = json_set(report, '$.referrals', json(?))").run(
    JSON.stringify({ photos: 2, changed: [referral(1), referral(2)] }),
  );
  forgetPhotos(db, new Set([1, erased.photoId]));
  const leftOut = [{ photoId: 2, author: 'Cy' }];
  expect(stored()).toMatchObject([
    { leftOut, changed: others, referrals: { changed: [referral(2)] } },
    { leftOut },
  ]);
  expect(JSON.stringify(stored())).not.toMatch(/Ann|Bob/);

  db.exec(`UPDATE study SET result = json_remove(result, '$.leftOut', '$.provenance');
    UPDATE model_version SET report = json_remove(report, '$.leftOut', '$.contradictions', '$.referrals')`);
  forgetPhotos(db, new Set([2]));
  expect(await study()).toMatchObject({ outOfDate: ['unrecorded'], leftOut: [], rows: { length: 5 } });
  expect(await report()).toMatchObject({ changed: others, metric: 'quadratic kappa' });
});

test('a refusal for too few labels lists what was left out, on the screen and on standard output only', async () => {
  const few = await unseenCamera(folder, 'few', 3, '', () => null);
  {
    using project = openProject(few);
    addRead(project.db, 1, read('Ann', 0));
    addRead(project.db, 1, read('Bob', 3));
    addRead(project.db, 2, read('Cy', 'ungradable'));
    addRead(project.db, 3, read('Cy', 1));
  }
  const { status, stdout, stderr } = await redfree(['train', few, '--target', 'grade', '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { leftOut: LEFT_OUT }]);
  expect(stderr).toMatch(/too few photos with a final grade: 1.*Work on 1 photo was left out: it differs/);
  expect(stderr).not.toMatch(/Ann|Bob|Cy|png/);

  await api.openProject.mutate(few);
  await api.models.train.mutate({ target: 'grade', depth: 'quick', minutes: 1 });
  await api.methods.run.mutate({ method: 'prasad', asInPaper: false });
  await engine.idle();
  expect((await api.models.list.query()).refusal?.leftOut).toEqual(LEFT_OUT);
  expect((await api.methods.list.query()).map(({ refusal }) => refusal?.leftOut ?? [])).toEqual([
    [],
    [],
    LEFT_OUT,
    [],
    [],
  ]);

  await api.project.evaluate.mutate();
  await engine.idle();
  expect((await scores())?.groups[0].figures.map(({ task }) => task)).toContain('grade');
  await api.screening.setPolicy.mutate({ gradeThenReveal: true });
  expect((await scores())?.groups[0].figures.map(({ task }) => task)).not.toContain('grade');
});

test('blind labels judge alone only once they are enough to, and then the assisted ones are listed', async () => {
  using project = openProject(await unseenCamera(folder, 'blind', 100, '', () => null));
  const split = (unreadable?: number) => {
    const gathered = labelledPhotos(project.db, GRADE_LABELS);
    const usable = gathered.labelled.filter(({ id }) => id !== unreadable);
    return splitMaterial(project.db, [bundled], GRADE_LABELS, gathered, usable);
  };
  for (let id = 1; id <= 100; id++) addRead(project.db, id, read('Ann', gradeOf(id), true));
  const [assisted, ...rest] = split().heldOut.map(({ id }) => id);
  addRead(project.db, rest[0], read('Bob', gradeOf(rest[0])));
  expect(split()).toMatchObject({ counts: { heldOut: rest.length + 1 }, leftOut: [] });

  for (const id of rest) addRead(project.db, id, read('Bob', gradeOf(id)));
  const { id: unreadable } = split().training[0];
  expect(split(unreadable)).toMatchObject({
    counts: { heldOut: rest.length },
    leftOut: [
      { photoId: unreadable, author: 'Ann', reason: 'unreadable' },
      { photoId: assisted, author: 'Ann', reason: 'modelInView' },
    ],
  });
});
