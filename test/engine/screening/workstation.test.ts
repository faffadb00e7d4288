// What the home page, the photo list, the reading aids and the sample get from the engine.
import { expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { makeSample } from '../../../electron/engine/jobs/sample/makeSample.ts';
import { auditTrail } from '../../../electron/engine/project/audit.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { maskProgress } from '../../../electron/engine/screening/maskProgress.ts';
import { referralList } from '../../../electron/engine/screening/referralList.ts';
import { visitCounts } from '../../../electron/engine/screening/visitList.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { scratch } from '../../support/files.ts';
import { EVERY_VISIT } from '../../support/lists.ts';
import { visitRead } from '../../support/reads.ts';

test("a grader's fovea and disc are theirs alone, and can be taken back", async () => {
  using day = await clinic(bothEyes('1', 10));
  const move = (kind: 'fovea' | 'disc', point: { x: number; y: number } | null) =>
    day.api.screening.moveLandmark.mutate({ photoId: 1, kind, point });
  await move('fovea', { x: 5, y: 10 });
  await move('disc', { x: 30, y: 10 });
  expect((await day.viewAs('B')).fields[0]).toMatchObject({ fovea: null, disc: null, moved: [] });
  expect((await day.viewAs('A')).fields[0]).toMatchObject({
    fovea: { x: 5, y: 10 },
    disc: { x: 30, y: 10, diameter: 10 },
  });
  await move('disc', null);
  expect((await day.viewAs('A')).fields[0]).toMatchObject({ disc: null, moved: ['fovea'] });
});

test("a project that hides the model's answer neither filters nor counts by it", async () => {
  using day = await clinic(bothEyes('1', 10));
  const { project, screening } = day.api;
  const asked = async () => [
    (await project.worklist.query({ ...EVERY_VISIT, filter: 'referable' })).ids,
    await project.urgentUnread.query(),
  ];
  expect(await asked()).toEqual([[], 0]);
  await screening.setPolicy.mutate({ gradeThenReveal: true });
  expect(await asked()).toEqual([[1, 2], null]);
});

test.each([
  ['right', visitRead({ features: ['exudateNearFovea'] })],
  ['both', visitRead({ features: ['exudateGroup'] }, { features: ['redNearFovea'], acuity: '6/18' })],
  ['none seen', visitRead({ features: ['haemorrhage'] })],
  ['not recorded', visitRead({ typedGrade: 3 })],
  ['not recorded', visitRead({ view: 'ungradable' })],
])('the referral list gives maculopathy as: %s', async (maculopathy, read) => {
  using day = await clinic(bothEyes('1', 10));
  await day.sign('A', read);
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([{ maculopathy }]);
});

test('the sample is the same if its job runs twice, and says that all its work is simulated', async () => {
  using folder = scratch();
  using project = openProject(folder.path('p'), { create: true });
  using worker = new WorkerProcess();
  const { db } = project;
  await makeSample({ project, worker });
  await makeSample({ project, worker });
  expect(visitCounts(db)).toMatchObject({ all: 4, first: 2, arbitration: 1, signed: 1 });
  expect((await referralList(db)).rows).toMatchObject([
    { patient: 'SIM-4', urgent: true, maculopathy: 'left' },
  ]);
  expect(await maskProgress(db)).toMatchObject({ notBegun: { count: 7 }, disputed: { count: 1 } });
  const signers = auditTrail(db).flatMap(({ actor, action }) => (action.code.endsWith('Read') ? actor : []));
  expect(signers).toEqual(Array(4).fill(expect.stringMatching(/^Simulated/)));
});
