import { expect, test } from 'vitest';
import { DEFAULT_OUTCOMES } from '../../../shared/screening/outcome.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { dicomFile } from '../../support/dicom.ts';
import { visitRead } from '../../support/reads.ts';
import { graded } from '../../support/findings.ts';
import { everyPhoto } from '../../support/lists.ts';

const healthy = visitRead();
const moderate = visitRead({ typedGrade: 2 });
const severe = visitRead({ typedGrade: 3 }, {}, { note: 'first thoughts' });

test('by default one signature is final; it can be taken back, and a change is an amendment', async () => {
  using day = await clinic(bothEyes('1', 10));
  const list = () => day.api.screening.referrals.query();
  expect(await list()).toMatchObject({
    rows: [],
    complete: false,
    note: expect.stringContaining('Unread: 1') as unknown,
  });
  const { id } = await day.sign('A', moderate);
  expect((await list()).rows).toMatchObject([
    { patient: '1', outcome: 'Referral', due: '2026-06-02', status: 'Signed' },
  ]);

  await day.api.screening.setPolicy.mutate({
    secondRead: true,
    outcomes: { ...DEFAULT_OUTCOMES, moderate: { outcome: 'Clinic', days: 5 } },
  });
  expect((await list()).rows).toMatchObject([{ outcome: 'Referral', status: 'Signed' }]);
  await day.api.screening.setPolicy.mutate({});

  await day.viewAs('B');
  await expect(day.api.screening.takeBack.mutate(id)).rejects.toThrow(/only by its author/);
  await day.viewAs('A');
  await day.api.screening.takeBack.mutate(id);
  expect((await day.visits())[0].status).toBe('first');
  await day.sign('A', severe);
  expect((await list()).rows).toMatchObject([{ urgent: true, status: 'Signed, amended' }]);
});

test('a second read is blind and by another grader, and a third settles a disagreement', async () => {
  using day = await clinic(
    { ...bothEyes('1', 10), ...bothEyes('2', 20), ...bothEyes('3', 30) },
    { secondRead: true, normalsPercent: 0 },
  );
  const { screening } = day.api;
  expect(await day.sign('A', severe)).toMatchObject({ status: 'second', mine: false });
  expect((await screening.referrals.query()).rows).toMatchObject([
    { urgent: true, right_eye: '', status: 'Provisional: awaiting second read' },
  ]);

  const seenByB = [
    await day.viewAs('B'),
    await day.visits(),
    await day.api.quality.dashboard.query({}),
    await everyPhoto(day.api),
  ];
  expect(JSON.stringify(seenByB)).not.toMatch(/typedGrade|first thoughts|Urgent|severe/);
  expect(await day.sign('B', healthy)).toMatchObject({ status: 'arbitration', stage: null });
  await expect(day.sign('A', severe)).rejects.toThrow(/third grader/);
  expect((await screening.referrals.query()).rows).toHaveLength(1);
  expect((await day.viewAs('C')).signatures).toHaveLength(2);
  expect(await day.sign('C', moderate)).toMatchObject({
    status: 'signed',
    final: { grader: 'C', outcome: { days: 90 } },
  });
  // An amendment to "no disease" is checked too.
  expect(await day.sign('C', healthy)).toMatchObject({ status: 'second' });

  expect(await day.sign('A', healthy, 1)).toMatchObject({ status: 'signed' });
  await screening.setPolicy.mutate({ secondRead: true, normalsPercent: 100 });
  expect(await day.sign('A', healthy, 2)).toMatchObject({ status: 'second' });
  expect(await day.sign('A', healthy, 2)).toMatchObject({ status: 'second' });
  expect(await day.sign('B', healthy, 2)).toMatchObject({ status: 'signed' });
  expect(await day.api.quality.dashboard.query({})).toMatchObject({
    referred: { of: { count: 2 }, hits: { count: 0 } },
    grades: [4, 0, 0, 0, 0, 0].map((count) => ({ count })),
    agreements: [{ rows: 'A', columns: 'B', eyes: { count: 2 } }],
  });
  expect(() => day.workstation.current?.project.db.exec('DELETE FROM audit')).toThrow(/append-only/);
});

test('a read must fit the photos, and photos added later reopen the visit without hiding its urgency', async () => {
  using day = await clinic({
    'in/r.dcm': dicomFile(1, { PatientID: '1', ImageLaterality: 'R' }),
    'late/x.dcm': dicomFile(2, { PatientID: '1' }),
  });
  await expect(day.sign('A', healthy)).rejects.toThrow(/Left eye: it has no photo/);
  const stale = await day.viewAs('A');
  const oneEye = visitRead({ typedGrade: 4 }, { view: 'missing' });
  await day.sign('A', oneEye);
  await expect(
    day.api.screening.sign.mutate({ visitId: stale.id, version: stale.version, read: oneEye }),
  ).rejects.toThrow(/changed while/);

  await day.bring('late');
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([
    { urgent: true, status: 'Provisional: unread' },
  ]);
  await expect(day.sign('A', oneEye)).rejects.toThrow(/which eye/);
  await day.api.screening.setEye.mutate({ photoId: 2, eye: 'left' });
  expect(await day.sign('A', severe)).toMatchObject({ status: 'signed' });
});

test("under grade-then-reveal the model's answer waits for the signature, which records that", async () => {
  using day = await clinic(bothEyes('1', 10), { gradeThenReveal: true });
  const db = day.workstation.current?.project.db;
  db?.exec("INSERT INTO observation VALUES (1, 1, 'n', '{}', NULL)");
  db?.prepare("INSERT INTO prediction VALUES (1, 1, 'm', '', 1, ?)").run(
    JSON.stringify(graded(3, 1, { eye: 'right' })),
  );
  const hidden = await day.viewAs('A');
  expect(hidden).toMatchObject({
    model: null,
    fields: [{ prediction: null }, {}],
    warnings: [expect.stringContaining('looks like a right one')],
  });
  expect(await day.sign('A', healthy)).toMatchObject({
    model: { grade: 3, referable: true },
    final: { modelVisible: false },
  });
  expect((await day.sign('A', severe)).final).toMatchObject({ modelVisible: true, model: 'm' });
});

test('an urgent read stays on the list when its photo joins another visit, and is erased with it', async () => {
  using day = await clinic({
    ...bothEyes('1', 10),
    ...bothEyes('2', 20),
    'in/stray.dcm': dicomFile(1, { ImageLaterality: 'R' }),
  });
  const { screening } = day.api;
  const stray = await day.sign('A', visitRead({ typedGrade: 4 }, { view: 'missing' }), 2);
  const move = (patient: string, photoIds: number[]) =>
    screening.regroup.mutate([{ patient, date: '2026-03-04', photoIds }]);
  await move('1', [stray.photos[0].id]);
  expect((await screening.referrals.query()).rows).toMatchObject([
    { patient: '1', urgent: true, status: 'Provisional: unread' },
  ]);
  await move(
    '2',
    (await day.visits())[0].photos.map(({ id }) => id),
  );
  expect((await screening.referrals.query()).rows).toMatchObject([{ patient: '2', urgent: true }]);
  await screening.erase.mutate((await day.visits())[0].id);
  expect(day.workstation.current?.project.db.prepare('SELECT * FROM signature').all()).toEqual([]);
});
