// What becomes of signed reads, referrals and notes when photos and patients change.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fieldsKey } from '../../../shared/screening/workflow.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { onEvent } from '../../support/engine.ts';
import { filesUnder, photo } from '../../support/projects.ts';
import { visitRead } from '../../support/reads.ts';

type Day = Awaited<ReturnType<typeof clinic>>;
// `bothEyes` gives the left photo the lower id.
const LEFT = 1;
const RIGHT = 2;
const DAY = '2026-03-04';
const twoPatients = () => clinic({ ...bothEyes('one', 10), ...bothEyes('two', 20) });
const move = ({ api }: Day, patient: string | null, ...photoIds: number[]) =>
  api.screening.regroup.mutate([{ patient, date: DAY, photoIds }]);
const referrals = async ({ api }: Day) =>
  (await api.screening.referrals.query()).rows.map((row) => `${row.patient} ${row.outcome}, ${row.status}`);
const filesWith = ({ folder }: Day, text: string) =>
  filesUnder(folder.path('p')).filter((name) => readFileSync(folder.path('p', name)).includes(text));

async function enter(day: Day, index: number, note: string) {
  const { id, version, fields } = await day.viewAs('A', index);
  const unsigned = { read: visitRead({}, {}, { note }), fields: fieldsKey(fields), cleared: {} };
  await day.api.screening.keepUnsigned.mutate({ visitId: id, version, grader: 'A', unsigned });
  return unsigned;
}

test('an urgent referral follows its photo to another patient, and comes back with it', async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead({}, { typedGrade: 4 }));
  await day.sign('A', visitRead(), 1);
  await move(day, 'two', LEFT);
  expect(await referrals(day)).toEqual(['two Urgent referral, Provisional: unread']);
  expect(await day.visits()).toMatchObject([{ provisional: null }, { provisional: { days: 14 } }]);
  await move(day, 'one', LEFT);
  expect(await referrals(day)).toEqual(['one Urgent referral, Signed']);
  expect((await day.visits())[1].status).toBe('signed');
});

test('the eye that stays keeps its own referral, and the next report is an amendment', async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead({ typedGrade: 4 }, { typedGrade: 2 }));
  await move(day, 'two', RIGHT);
  expect(await referrals(day)).toEqual([
    'two Urgent referral, Provisional: unread',
    'one Referral, Provisional: unread',
  ]);
  await day.sign('A', visitRead({ view: 'missing', missingReason: 'None taken' }, { typedGrade: 3 }));
  expect(await referrals(day)).toContain('one Urgent referral, Signed, amended');
});

test('a recall for an eye with no photo stays on the list when a photo of the other eye moves', async () => {
  using day = await twoPatients();
  await day.api.screening.setEye.mutate({ photoId: RIGHT, eye: 'left' });
  await day.sign('A', visitRead({ view: 'missing' }));
  await move(day, 'two', RIGHT);
  expect(await referrals(day)).toContainEqual(expect.stringMatching(/^one Examination.*Provisional: unread/));
});

test('a photo that returns to a signed visit with no date restores the signature', async () => {
  using day = await twoPatients();
  const moveUndated = (patient: string, ...photoIds: number[]) =>
    day.api.screening.regroup.mutate([{ patient, date: null, photoIds }]);
  await moveUndated('one', LEFT, RIGHT);
  await day.sign(
    'A',
    visitRead({}, { typedGrade: 4 }),
    (await day.visits()).findIndex(({ identifier }) => identifier === 'one'),
  );
  await move(day, 'two', LEFT);
  await moveUndated('one', LEFT);
  expect(await referrals(day)).toEqual(['one Urgent referral, Signed']);
});

test('an old signature does not come back over one that was made while the photo was away', async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead());
  await move(day, 'two', LEFT);
  await day.sign('B', visitRead({}, { typedGrade: 4 }), 1);
  await move(day, 'one', LEFT);
  expect(await referrals(day)).toContain('one Urgent referral, Provisional: unread');
});

test('one person cannot clear a referral that came with a photo, where second reads are required', async () => {
  using day = await clinic(
    { ...bothEyes('one', 10), ...bothEyes('two', 20) },
    { secondRead: true, normalsPercent: 0 },
  );
  await day.sign('A', visitRead({}, { typedGrade: 4 }));
  await move(day, 'two', LEFT);
  await day.sign('B', visitRead(), 1);
  expect(await referrals(day)).toEqual(['two Urgent referral, Provisional: awaiting second read']);
});

test.each([
  ['one photo', [LEFT]],
  ['every photo, one by one', [LEFT, RIGHT]],
])("erasing a patient takes their note but not another's referral, after %s has moved", async (_, ids) => {
  using day = await twoPatients();
  await day.sign('A', visitRead({}, { typedGrade: 4 }, { note: 'Lives alone' }));
  for (const id of ids) await move(day, 'two', id);
  const { withoutPhotos } = await day.api.screening.intake.query('');
  expect(withoutPhotos.map(({ identifier }) => identifier)).toEqual(ids.length === 2 ? ['one'] : []);
  expect(filesWith(day, 'Lives alone')).not.toEqual([]);
  await day.api.screening.eraseByIdentifier.mutate('one');
  expect(filesWith(day, 'Lives alone')).toEqual([]);
  expect(await referrals(day)).toEqual(['two Urgent referral, Provisional: unread']);
});

test('erasing a patient takes a note that was signed on their photo under another name, and unsigned entries', async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead({ typedGrade: 3 }, {}, { note: 'Lives alone' }));
  await move(day, 'two', LEFT);
  const { id } = await day.viewAs('A', 1);
  const unsigned = await enter(day, 1, 'Half written');
  expect([(await day.viewAs('B', 1)).unsigned, (await day.viewAs('a', 1)).unsigned]).toEqual([
    null,
    unsigned,
  ]);
  await day.api.screening.erase.mutate(id);
  expect([...filesWith(day, 'Lives alone'), ...filesWith(day, 'Half written')]).toEqual([]);
  expect(await referrals(day)).toEqual(['one Urgent referral, Provisional: unread']);
});

test('a booked patient with no photos can be erased', async () => {
  using day = await clinic({ 'in/list.csv': `patient,name,date\nXY-1,Zebedee,${DAY}\n` });
  expect(filesWith(day, 'Zebedee')).toContain('project.sqlite');
  await day.api.screening.eraseByIdentifier.mutate('XY-1');
  expect(filesWith(day, 'Zebedee')).toEqual([]);
});

test('the consequences of a change are told beforehand, and asking changes nothing', async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead({ typedGrade: 3 }));
  const ask = (patient: string | null, ...photoIds: number[]) =>
    day.api.screening.consequences.query([{ patient, date: DAY, photoIds }]);
  expect(await ask(null, RIGHT)).toEqual({ joined: [], reopened: ['one'], reassigned: [] });
  expect(await ask('one', 3)).toEqual({ joined: ['one'], reopened: ['one'], reassigned: [] });
  expect(await ask('three', LEFT, RIGHT)).toEqual({ joined: [], reopened: [], reassigned: ['one'] });
  expect(await ask('three', 3, 4)).toEqual({ joined: [], reopened: [], reassigned: [] });
  expect(await referrals(day)).toEqual(['one Urgent referral, Signed']);
});

test('a date that cannot be, and an identifier that differs only in case, are refused', async () => {
  using day = await twoPatients();
  await expect(
    day.api.screening.regroup.mutate([{ patient: 'one', date: '2062-03-04', photoIds: [LEFT, RIGHT] }]),
  ).rejects.toThrow(/in the future/);
  await expect(move(day, 'TWO', LEFT)).rejects.toThrow(/only in capital letters from patient two/);
});

test("a camera's wrong year is flagged, and does not put off an urgent referral", async () => {
  using day = await clinic(bothEyes('one', 10, { StudyDate: '20620304' }));
  expect((await day.sign('A', visitRead({ typedGrade: 4 }))).warnings).toEqual([
    expect.stringContaining('future'),
  ]);
  const [{ due }] = (await day.api.screening.referrals.query()).rows;
  expect(Date.parse(due) - Date.now()).toBeLessThan(15 * 86_400_000);
});

test("a patient's details can be corrected, which amends their reports", async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead({ typedGrade: 3 }));
  const correct = (identifier: string) =>
    day.api.screening.correctPatient.mutate({
      patient: 'one',
      identifier,
      name: 'Lee, Ann',
      birthDate: '1948-02-01',
    });
  await expect(correct('two')).rejects.toThrow(/already in the project/);
  await correct('ONE');
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([
    { patient: 'ONE', name: 'Lee, Ann', status: 'Signed, amended' },
  ]);
});

test.each(['before', 'after'])(
  'undated photos take the date of a booking that came %s them',
  async (when) => {
    const list = { [`${when === 'before' ? 'in' : 'late'}/list.csv`]: `patient,date\n15,${DAY}\n` };
    using day = await clinic({
      'in/15_left.png': await photo(1),
      'in/15_right.png': await photo(2),
      ...list,
    });
    await day.api.screening.regroup.mutate((await day.api.screening.intake.query('')).proposals);
    if (when === 'after') await day.bring('late');
    await day.sign('A', visitRead({ typedGrade: 4 }));
    expect((await day.api.screening.referrals.query()).rows).toMatchObject([{ due: '2026-03-18' }]);
  },
);

test.each([
  [{ PatientName: '王^小明' }, { PatientName: '李^华' }],
  [{ IssuerOfPatientID: 'North' }, { IssuerOfPatientID: 'South' }],
])('one identifier is not taken for one person with %j and %j', async (first, second) => {
  using day = await clinic({ ...bothEyes('5', 10, first), ...bothEyes('5', 20, second) });
  expect((await day.visits()).map(({ identifier }) => identifier)).toEqual(['5', null, null]);
});

test('an unsigned note goes when a photo that it was written on is erased under another patient', async () => {
  using day = await twoPatients();
  await enter(day, 0, 'The left one is Quimby');
  await move(day, 'two', LEFT);
  await day.api.screening.erase.mutate((await day.visits())[1].id);
  expect(filesWith(day, 'Quimby')).toEqual([]);
});

test("a referral's other cause follows its photos, until its signature is erased", async () => {
  using day = await twoPatients();
  await day.sign('A', visitRead({}, {}, { otherReferral: 'suspected melanoma' }));
  await move(day, 'two', RIGHT);
  const causes = async () => (await day.api.screening.referrals.query()).rows.map((row) => row.other_cause);
  expect(await causes()).toEqual(['suspected melanoma', 'suspected melanoma']);
  expect((await day.visits())[0].provisional).toMatchObject({ cause: 'suspected melanoma' });
  await day.api.screening.erase.mutate((await day.visits())[0].id);
  expect(await causes()).toEqual(['']);
});

test('under second reads, one person can neither clear an older referral nor bury a read that waits', async () => {
  using day = await clinic({ ...bothEyes('one', 10), ...bothEyes('two', 20), ...bothEyes('zed', 30) });
  await day.sign('A', visitRead({ typedGrade: 4 }), 2);
  await day.api.screening.setPolicy.mutate({ secondRead: true, normalsPercent: 0 });
  expect(await day.sign('A', visitRead(), 2)).toMatchObject({ status: 'second' });
  expect(await referrals(day)).toEqual(['zed Urgent referral, Provisional: awaiting second read']);

  await day.api.project.grade.mutate({ photoId: LEFT, verdict: 2, modelVisible: false });
  await day.sign('A', visitRead({ typedGrade: 2 }, { typedGrade: 2 }));
  await day.api.setGrader.mutate('B');
  expect(await day.api.project.entries.query([LEFT])).toMatchObject([{ opinions: [] }]);
  await move(day, 'two', LEFT);
  expect(await day.sign('C', visitRead(), 1)).toMatchObject({ status: 'second' });
});

test('a correction changes only what it names, and erasing tells of a record with the same name', async () => {
  using day = await clinic({ 'in/list.csv': 'patient,name,date\nP1,Ann Tset,2026-03-04\n' });
  const { screening } = day.api;
  await screening.correctPatient.mutate({ patient: 'P1', name: 'Ann Test' });
  await screening.correctPatient.mutate({ patient: 'P1', identifier: 'P2', birthDate: '1961-02-03' });
  day.folder.write('again/list.csv', 'patient,name,date\nP1,Ann Test,2026-03-04\nP2,Ann Test,2026-04-03\n');
  const notices: string[] = [];
  onEvent(day.workstation, (event) => event.type === 'notice' && notices.push(event.text));
  await day.bring('again');
  await screening.removeBooking.mutate({ patient: 'P2', date: '2026-03-04' });
  expect((await screening.intake.query('')).booked).toMatchObject([
    { identifier: 'P1' },
    { identifier: 'P2', name: 'Ann Test', birthDate: '1961-02-03', date: '2026-04-03' },
  ]);
  await screening.eraseByIdentifier.mutate('P2');
  expect(notices).toEqual([
    expect.stringMatching(/1 patient is now booked on several days/),
    expect.stringMatching(/still in the project under P1/),
  ]);
});
