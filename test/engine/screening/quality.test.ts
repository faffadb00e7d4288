import { expect, test } from 'vitest';
import { wilson } from '../../../electron/engine/screening/quality/figures.ts';
import type { Grade } from '../../../shared/grading.ts';
import { redfreeJson } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { graded } from '../../support/findings.ts';
import { EVERY_VISIT } from '../../support/lists.ts';
import { photo } from '../../support/projects.ts';
import { visitRead } from '../../support/reads.ts';
import { team } from '../../support/team.ts';

const sick = visitRead({ typedGrade: 2 });
const healthy = visitRead();

test("Wilson's interval matches Newcombe's worked examples", () => {
  const rounded = (hits: number, total: number) => wilson(hits, total).map((end) => Number(end.toFixed(4)));
  expect([rounded(81, 263), rounded(0, 20), rounded(1, 29)]).toEqual([
    [0.2553, 0.3662],
    [0, 0.1611],
    [0.0061, 0.1718],
  ]);
});

test('each grader is held against the final grade, where someone else read the visit too', async () => {
  using day = await clinic(
    {
      ...bothEyes('P1', 1, { StationName: 'Van' }),
      ...bothEyes('P2', 3),
      ...bothEyes('P3', 5),
      ...bothEyes('P4', 7, { StudyDate: '20250101' }),
    },
    { secondRead: true, normalsPercent: 0 },
  );
  const { id: disputed } = await day.sign('A', sick);
  await day.sign('B', healthy);
  await day.sign('C', sick);
  for (const grader of ['a', 'B']) await day.sign(grader, sick, 1);
  await day.sign('B', healthy, 2);
  // A miss that is put right later still counts.
  const { id: corrected } = await day.sign('A', healthy, 3);
  for (const grader of ['C', 'B']) await day.sign(grader, sick, 3);

  const rows = async (filter: object) =>
    (await day.api.quality.dashboard.query(filter)).rows.map(
      ({ grader, reads, sensitivity, specificity }) => [
        grader,
        reads.count,
        sensitivity.hits.count,
        sensitivity.misses.visitIds,
        specificity.of.count,
      ],
    );
  expect(await rows({})).toEqual([
    ['A', 3, 2, [corrected], 0],
    ['B', 4, 2, [disputed], 0],
    ['C', 2, 1, [], 0],
  ]);
  expect(await rows({ camera: 'Van', grader: 'b' })).toEqual([['B', 1, 0, [disputed], 0]]);
  expect(await rows({ to: '2025-12-31', grader: 'A' })).toEqual([['A', 1, 0, [corrected], 0]]);
});

test("with accounts, a grader sees nobody else's row", async () => {
  using day = await team(bothEyes('P1', 1), { secondRead: true });
  const { Gil, Gwen, Arb } = day.as;
  const [id] = (await Gil.api.screening.visits.query(EVERY_VISIT)).ids;
  for (const page of [Gil, Gwen]) await page.sign(id, sick);
  const graders = async ({ api }: typeof Gil, grader: string | null) =>
    (await api.quality.dashboard.query({ grader })).rows.map((row) => row.grader);
  expect([await graders(Gil, 'Gwen'), await graders(Arb, null)]).toEqual([['Gil'], ['Gil', 'Gwen']]);
});

test('the audit ranks what was passed and the model refers, and follows the re-reads', async () => {
  const rows = [
    ['a_left.png', 0, 'Kim', 'Van', 2],
    ['b_left.png', 1, 'kim', 'Ward', 4],
    ['c_left.png', 0, '#N/A', 'Ward', 0],
    ['d_left.png', 3, 'Lee', 'Ward', 3],
    ['e_left.png', 0, 'Lee', 'Ward', null],
  ] as const;
  using day = await clinic({
    ...Object.fromEntries(
      await Promise.all(rows.map(async ([name], i) => [`in/${name}`, await photo(i + 1)] as const)),
    ),
    'in/grades.csv': ['file,grade,Graded by,Camera', ...rows.map((row) => row.slice(0, 4).join())].join('\n'),
  });
  const { db } = day.workstation.open(day.folder.path('p')).project;
  const predict = (id: number, grade: Grade) => {
    db.prepare("INSERT INTO observation (id, photo_id, networks, seen) VALUES (?, ?, '', '{}')").run(id, id);
    db.prepare("INSERT INTO prediction VALUES (NULL, ?, 'm', '', ?, ?)").run(
      id,
      id,
      JSON.stringify(graded(grade, grade / 4)),
    );
  };
  for (const [i, row] of rows.entries()) if (row[4] !== null) predict(i + 1, row[4]);
  await day.sign('A', visitRead({ view: 'missing' }, { typedGrade: 4 }), 1);
  expect((await day.api.quality.missedDisease.query({ camera: 'Van' })).toReread).toMatchObject([
    { photo: { name: 'a_left.png' } },
  ]);
  await day.api.screening.setPolicy.mutate({ gradeThenReveal: true });
  expect(await day.api.quality.missedDisease.query({})).toMatchObject({
    withheld: true,
    toReread: [{ reread: 'referred' }],
  });
  day.workstation.close();
  expect(await redfreeJson('audit', day.folder.path('p'))).toMatchObject({
    toReread: [
      { file: 'b_left.png', modelGrade: 4, reread: 'referred' },
      { file: 'a_left.png', reread: null },
    ],
    byGrader: [
      { passed: 2, suspected: 2, reread: 1, confirmed: 1 },
      { name: 'Not named', passed: 1, suspected: 0 },
    ],
    byCamera: [
      { name: 'Van', passed: 1, suspected: 1 },
      { name: 'Ward', passed: 2, suspected: 1 },
    ],
    notAnalysed: 1,
  });
});
