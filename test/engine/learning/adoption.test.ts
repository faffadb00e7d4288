import { randomLcg, randomNormal } from 'd3-random';
import { afterAll, expect, test } from 'vitest';
import { readAnswers } from '../../../electron/engine/analysis/judge.ts';
import { analyseProject } from '../../../electron/engine/jobs/analyseProject.ts';
import { doubtfulLabels } from '../../../electron/engine/jobs/doubtfulLabels.ts';
import { onReferenceSet } from '../../../electron/engine/jobs/train/onReferenceSet.ts';
import { trainProject } from '../../../electron/engine/jobs/train/trainProject.ts';
import { trialReferrals } from '../../../electron/engine/jobs/train/trialReferrals.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { isHealthy } from '../../../electron/engine/learning/referenceSet.ts';
import { compareReferrals } from '../../../electron/engine/learning/referralComparison.ts';
import type { Card } from '../../../electron/engine/networks/cards.ts';
import { answersOf } from '../../../electron/engine/networks/heads.ts';
import { assembleModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { copyPart, writeCard } from '../../../electron/engine/networks/parts.ts';
import { versionInUse } from '../../../electron/engine/project/modelVersions.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { importFiles } from '../../../electron/engine/jobs/import/importFiles.ts';
import { suggestGrade, type Grade } from '../../../shared/grading.ts';
import { scratch, type Scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { bundled, unseenCamera } from '../../support/unseenCamera.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

/** The bundled models, but for one task's thresholds. */
function withThresholds(folder: Scratch, task: 'grade' | 'vessels', thresholds: Card['thresholds']) {
  copyPart(bundled.folders[task], folder.path(task));
  writeCard(folder.path(task), { ...bundled.cards[task], thresholds });
  return assembleModelSet({ ...bundled.folders, [task]: folder.path(task) });
}

test('grades on a reversed scale are named as such, and what is trained on them is not adopted', async () => {
  using folder = scratch();
  using project = openProject(await unseenCamera(folder, 'p', 100, '', () => null));
  const { db } = project;
  const head = bundled.heads.grade;
  const gradeOf = (features: Float32Array) =>
    suggestGrade(readAnswers(answersOf(head, features)).probabilities, head.thresholds.referable);
  const eyes = await worker.run('referenceFeatures', bundled, 'rehearsed', ['referable']);
  const healthy = eyes.filter(isHealthy);
  const severe = eyes.filter(({ features }) => gradeOf(features) >= 3);
  const noise = randomNormal.source(randomLcg(0.7))(1, 0.05);
  db.transaction(() => {
    for (let id = 1; id <= 100; id++) {
      const kind = id % 2 ? severe : healthy;
      const { features } = kind[(id >> 1) % kind.length];
      const noisy = features.map((value) => value * noise());
      db.prepare('UPDATE observation SET features = ? WHERE photo_id = ?').run(Buffer.from(noisy.buffer), id);
      const verdict = (4 - gradeOf(features)) as Grade;
      addRead(db, id, { grader: 'A', stage: 'first', verdict, edemaRisk: null, modelVisible: false });
    }
  })();

  const result = await trainProject({ project }, { target: 'grade', depth: 'quick', minutes: 1 }, 'A');
  const reversed = [{ about: 'grade', kind: 'reversed', photos: 100 }];
  expect(result).toMatchObject({ adopted: false, contradictions: reversed });
  // By the held-out photos alone, it is far better than its parent.
  expect(result.gain?.interval?.[0]).toBeGreaterThan(0.5);
  expect(result.objections[0]).toMatch(/^The grades run opposite to the model/);
  expect(result.objections.join()).toMatch(/specificity on the reference set fell/);
  expect(versionInUse(db)).toBeNull();
  expect((await doubtfulLabels(project.db, bundled)).contradictions).toMatchObject(reversed);
});

test('a child that refers healthy eyes is refused', async () => {
  using folder = scratch();
  const child = withThresholds(folder, 'grade', { referable: 0.001 });
  expect((await onReferenceSet(worker, bundled, child)).objections).toEqual([
    expect.stringMatching(
      /^Referable, specificity on the reference set fell from (0\.[89]|1)\d*\.?\d* to 0\.[01]/,
    ),
  ]);
});

test('vessels that would pass a photo that is ungradable now are objected to', async () => {
  using folder = scratch({ 'in/eye.png': await sample(600).png().toBuffer() });
  using project = openProject(folder.path('p'), { create: true });
  await importFiles({ project, worker }, [folder.path('in')]);
  // It finds no vessels, so it grades nothing.
  const parent = withThresholds(folder, 'vessels', { VS: 0.999 });
  await analyseProject({ project }, { models: parent });
  const { referrals, objections } = compareReferrals(
    await trialReferrals({ project, worker }, parent, bundled, []),
  );
  expect(referrals.changed).toEqual([
    { photoId: 1, label: null, before: 'ungradable', after: 'notReferred' },
  ]);
  expect(objections).toEqual([expect.stringMatching(/no longer refer 1 of 1 photos/)]);
});
