import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { available, onPath } from '../../../scripts/tools.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { filesUnder } from '../../support/projects.ts';
import { graded } from '../../support/findings.ts';
import { everyPhoto, EVERY_VISIT } from '../../support/lists.ts';
import { visitRead } from '../../support/reads.ts';

const twoReaders = () => clinic(bothEyes('1', 10), { secondRead: true });
const hasPoppler = available(onPath('pdftotext'), 'pdftotext', 'On Debian: apt-get install poppler-utils');

test.runIf(hasPoppler)("both readers' causes, findings and notes reach the list and the report", async () => {
  using day = await twoReaders();
  await day.sign(
    'A',
    visitRead({ features: ['haemorrhage'] }, {}, { otherReferral: 'cataract', note: 'Hazy' }),
  );
  await day.sign(
    'B',
    visitRead({ features: ['venousLoop'] }, {}, { otherReferral: 'suspected melanoma', note: 'Raised' }),
  );
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([
    {
      status: 'Signed',
      other_cause: 'cataract; suspected melanoma',
      findings: 'Right eye: Haemorrhages; Venous loop.',
      note: 'Hazy\nRaised',
    },
  ]);
  await day.api.project.export.mutate({ format: 'reports', parent: day.folder.path(), partial: false });
  await day.idle();
  const out = readdirSync(day.folder.path()).find((name) => name.includes('reports')) ?? '';
  const pdf = filesUnder(day.folder.path(out)).find((name) => name.endsWith('.pdf')) ?? '';
  const text = execFileSync('pdftotext', [day.folder.path(out, pdf), '-'], { encoding: 'utf8' });
  for (const words of ['cataract', 'suspected melanoma', 'Venous loop', 'Raised'])
    expect(text).toContain(words);
});

test('findings that make a maculopathy only together go to an arbitrator', async () => {
  using day = await twoReaders();
  await day.sign('A', visitRead({ features: ['redNearFovea'] }));
  expect(await day.sign('B', visitRead({ features: ['microaneurysm'], acuity: '6/18' }))).toMatchObject({
    status: 'arbitration',
  });
});

test('a second read that is taken back cannot be signed again as blind', async () => {
  using day = await twoReaders();
  await day.sign('A', visitRead({ typedGrade: 3 }));
  const { id } = await day.sign('B', visitRead());
  expect(await day.api.screening.takeBack.mutate(id)).toMatchObject({ restarted: true });
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([{ urgent: true }]);
  expect(await day.sign('B', visitRead({ typedGrade: 3 }))).toMatchObject({
    status: 'second',
    signatures: [{ grader: 'B', stage: 'first' }],
  });
  expect(await day.viewAs('C')).toMatchObject({ stage: 'second', signatures: [], provisional: null });
});

test('the same name in another case is the same grader', async () => {
  using day = await twoReaders();
  await day.sign('Dr Öz', visitRead({ typedGrade: 2 }));
  expect(await day.viewAs('dr  ÖZ')).toMatchObject({ stage: 'first', mine: false, mayTakeBack: true });
  expect((await day.api.screening.visits.query(EVERY_VISIT)).counts.mine).toBe(0);
});

test('the model is hidden from a photo until the grader signs, and Quality goes by what it said then', async () => {
  using day = await clinic(bothEyes('1', 10), { gradeThenReveal: true });
  const db = day.workstation.current?.project.db;
  db?.exec("INSERT INTO observation VALUES (1, 1, 'n', '{}', NULL)");
  const predict = (model: string, grade: 0 | 3) =>
    db
      ?.prepare("INSERT INTO prediction VALUES (NULL, 1, ?, '', 1, ?)")
      .run(model, JSON.stringify(graded(grade, 0.9)));
  const shown = async () => (await everyPhoto(day.api)).entries[0].prediction?.findings;
  predict('then', 3);
  expect(await shown()).toBeNull();
  await day.sign('A', visitRead({}, { typedGrade: 3 }));
  expect(await shown()).toMatchObject({ grade: 3 });
  predict('now', 0);
  const [{ confusion }] = (await day.api.quality.dashboard.query({})).agreements;
  expect(confusion[3].map(({ count }) => count)).toEqual([0, 0, 0, 1, 0]);
  await day.viewAs('B');
  expect(await shown()).toBeNull();
});
