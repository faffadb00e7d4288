// The grade in force, as the list, an export and retraining each see it.
import { expect, test } from 'vitest';
import { exportProject } from '../../../electron/engine/jobs/export/exportProject.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { getPhoto } from '../../../electron/engine/project/photos.ts';
import { gradeToLearn } from '../../../electron/engine/screening/trainingLabels.ts';
import type { Verdict } from '../../../shared/reads.ts';
import { readCsv } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { visitRead } from '../../support/reads.ts';

async function gradedClinic(policy = {}) {
  const day = await clinic(bothEyes('1', 10), policy);
  const { api, folder, workstation } = day;
  const { project } = workstation.open(folder.path('p'));
  const entry = async () => (await api.project.entries.query([1]))[0];
  let count = 0;
  return {
    ...day,
    entry,
    async table(grade: number, edema = '') {
      folder.write(`t${++count}/labels.csv`, `file,dr_grade,edema_risk\n10L.dcm,${grade},${edema}\n`);
      await day.bring(`t${count}`);
    },
    async type(grader: string, verdict: Verdict | null) {
      await api.setGrader.mutate(grader);
      await api.project.grade.mutate({ photoId: 1, verdict, modelVisible: false });
    },
    async settle() {
      await api.project.settleGrade.mutate({
        photoId: 1,
        seen: (await entry()).opinions.map(({ id }) => id),
      });
    },
    /** The grade or the state, once all three agree on it, and then whose work the export lists as left out. */
    async outcome() {
      const out = folder.path(`out${++count}`);
      using worker = new WorkerProcess();
      const { leftOut } = await exportProject({ project, worker }, { format: 'grades', out, photoIds: [1] });
      const { state, inForce } = (await entry()).grade;
      expect(readCsv(`${out}/grades.csv`).map((row) => Number(row.dr_grade))).toEqual(
        inForce ? [inForce.verdict] : [],
      );
      expect(gradeToLearn(project.db, getPhoto(project.db, 1)).label?.truth.grade).toBe(inForce?.verdict);
      return [inForce?.verdict ?? state, ...leftOut.flatMap(({ author }) => author ?? [])];
    },
  };
}

test('a typed grade corrects an earlier import, and a later import that differs is a dispute', async () => {
  using day = await gradedClinic();
  await day.table(1, '0');
  await day.type('A', 3);
  expect(await day.outcome()).toEqual([3, 'Imported']);
  await day.table(2);
  expect(await day.outcome()).toEqual(['disputed', 'A', 'Imported']);
  await day.type('A', 3);
  expect(await day.outcome()).toEqual([3, 'Imported']);
  await day.type('A', null);
  expect(await day.outcome()).toEqual([2]);
});

test("confirming an imported grade keeps the table's edema risk", async () => {
  using day = await gradedClinic();
  await day.table(2, '2');
  await day.type('A', 2);
  expect((await day.entry()).grade.inForce).toMatchObject({ author: 'A', edemaRisk: 2 });
});

test('two people who differ are a dispute until one settles it, and a later change reopens that', async () => {
  using day = await gradedClinic();
  await day.type('A', 1);
  const { opinions } = await day.entry();
  await day.type('B', 2);
  expect(await day.outcome()).toEqual(['disputed', 'A', 'B']);
  await expect(
    day.api.project.settleGrade.mutate({ photoId: 1, seen: opinions.map(({ id }) => id) }),
  ).rejects.toThrow(/just changed/);
  await day.settle();
  expect(await day.outcome()).toEqual([2, 'A']);
  await day.type('A', 4);
  expect((await day.outcome())[0]).toBe('outOfDate');
  await day.type('B', 4);
  expect(await day.outcome()).toEqual([4]);
});

test('a signed visit is one more opinion, and is out of date once its photos change', async () => {
  using day = await gradedClinic({ secondRead: true });
  await day.table(0);
  await day.type('A', 1);
  await day.sign('A', visitRead({}, { typedGrade: 3 }));
  expect((await day.outcome())[0]).toBe('inProgress');
  await day.sign('B', visitRead({}, { typedGrade: 3 }));
  expect(await day.outcome()).toEqual([3, 'Imported', 'A']);
  await day.type('C', 2);
  expect((await day.outcome())[0]).toBe('disputed');
  await day.type('C', null);
  await day.api.screening.regroup.mutate([{ patient: '2', date: null, photoIds: [1] }]);
  expect((await day.outcome())[0]).toBe('outOfDate');
});
