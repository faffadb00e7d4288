import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { auditTrail } from '../../../electron/engine/project/audit.ts';
import { redfree, redfreeJson } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { until } from '../../support/engine.ts';
import { EVERY_VISIT } from '../../support/lists.ts';
import { visitRead } from '../../support/reads.ts';
import { pageAt, PASSWORD, team } from '../../support/team.ts';

const PATIENT = bothEyes('P-77', 1, { PatientName: 'Zebedee^Quill' });
const TWO = { ...PATIENT, ...bothEyes('P-78', 3) };
afterEach(() => vi.useRealTimers());

test('every author comes from the sign-in, whatever the page says', async () => {
  using day = await team(PATIENT);
  const { Gil, Ann } = day.as;
  await expect(Gil.api.setGrader.mutate('Ada')).rejects.toThrow(/has accounts/);
  const [visitId] = (await Gil.api.screening.visits.query(EVERY_VISIT)).ids;
  const { version } = await Gil.api.screening.visit.query(visitId);
  const fovea = { photoId: 1, role: 'annotator' as const, layers: [], fovea: { x: 1, y: 1 } };
  for (const forged of [
    () => Gil.api.screening.keepUnsigned.mutate({ visitId, version, grader: 'Gwen', unsigned: null }),
    () => Ann.api.annotation.save.mutate({ ...fovea, author: 'Gil' }),
    () => Ann.api.annotation.markSeen.mutate({ photoId: 1, author: 'Gil', cells: [] }),
  ])
    await expect(forged()).rejects.toThrow(/must sign in to save it/);
  await expect(
    Ann.api.annotation.save.mutate({ ...fovea, author: 'Ann', role: 'consensus' }),
  ).rejects.toThrow(/not allowed/);
  await Ann.api.annotation.save.mutate({ ...fovea, author: 'ANN' });
  expect(await Gil.api.annotation.layers.query({ photoId: 1, author: 'Ann' })).toMatchObject({
    ownFovea: null,
    othersFovea: fovea.fovea,
  });
  expect((await Gil.sign(visitId, visitRead())).final?.grader).toBe('Gil');
});

test('each person is sent only what they may see, and only an arbitrator arbitrates', async () => {
  using day = await team(PATIENT, { secondRead: true });
  const { Ada, Arb, Gil, Gwen, Ann } = day.as;
  using toAnnotator = await Ann.listen();
  using toSecond = await Gwen.listen();
  const [id] = (await Gil.api.screening.visits.query(EVERY_VISIT)).ids;
  await Gil.sign(id, visitRead({ typedGrade: 4 }, {}, { note: 'Secret' }));
  await Ada.api.project.export.mutate({ format: 'grades', parent: day.folder.path() });
  await day.idle();
  await until(() =>
    [toAnnotator, toSecond].every(({ events }) => events.at(-1)?.type === 'refresh' && events.length > 2),
  );
  expect(toSecond.events).toContainEqual({
    type: 'visit',
    visit: expect.objectContaining({ mine: true, provisional: null }) as unknown,
  });
  expect(JSON.stringify([toSecond.events, await Gwen.api.screening.visit.query(id)])).not.toMatch(
    /Secret|Urgent|"export"|"notice"/,
  );
  expect(
    JSON.stringify([
      toAnnotator.events,
      await Ann.api.state.query(),
      await Ann.api.project.entries.query([1, 2]),
    ]),
  ).not.toMatch(/Zebedee|P-77|"visit"|"export"/);
  const found = async ({ api }: typeof Ann, search: string) =>
    (await api.project.worklist.query({ ...EVERY_VISIT, search })).ids.length;
  expect([await found(Gil, 'zebedee'), await found(Ann, 'zebedee'), await found(Ann, '1R.dcm')]).toEqual([
    2, 0, 1,
  ]);

  await Gwen.sign(id, visitRead());
  await Ada.api.accounts.add.mutate({ name: 'Third', role: 'grader', password: PASSWORD });
  const third = day.page();
  await third.signIn('third');
  expect(await third.api.screening.visits.query(EVERY_VISIT)).toMatchObject({
    upNext: [],
    counts: { mine: 0 },
  });
  await expect(third.sign(id, visitRead())).rejects.toThrow(/Only an arbitrator/);
  expect(await Arb.sign(id, visitRead({ typedGrade: 4 }))).toMatchObject({ status: 'signed' });
  await expect(Gil.sign(id, visitRead())).rejects.toThrow(/Only an arbitrator/);
});

test('an open visit is reserved, until its reader moves on, signs, vanishes or falls silent', async () => {
  using day = await team(TWO, { secondRead: true });
  const { Gil, Gwen } = day.as;
  const { ids } = await Gil.api.screening.visits.query(EVERY_VISIT);
  const takenBy = async () => (await Gwen.api.screening.summaries.query(ids)).map((visit) => visit.takenBy);
  {
    using _ = await Gil.listen();
    expect(await Gil.api.screening.reserve.mutate(ids[0])).toEqual({ taken: false });
    expect(await Gwen.api.screening.reserve.mutate(ids[0])).toEqual({ taken: true });
    expect((await Gwen.api.screening.visits.query(EVERY_VISIT)).upNext).toEqual([ids[1]]);
    await expect(Gwen.sign(ids[0], visitRead())).rejects.toThrow('Gil is reading this visit.');
    await Gil.api.screening.reserve.mutate(ids[1]);
    expect(await takenBy()).toEqual([null, 'Gil']);

    await Gil.sign(ids[1], visitRead({ typedGrade: 2 }));
    expect(await Gwen.api.screening.reserve.mutate(ids[1])).toEqual({ taken: false });
    await Gil.api.screening.takeBack.mutate(ids[1]);
    expect(await takenBy()).toEqual([null, 'Gil']);
  }
  await until(async () => (await takenBy())[1] === null);

  using _ = await Gil.listen();
  await Gil.api.screening.reserve.mutate(ids[0]);
  expect(await takenBy()).toContain('Gil');
  await Gil.api.accounts.signOut.mutate();
  await until(async () => !(await takenBy()).includes('Gil'));

  const { reservations } = day.workstation.projectFor(Gil.headers['x-project']).lists;
  vi.useFakeTimers();
  reservations.reserve('a silent window', ids[0], 'Gil');
  vi.advanceTimersByTime(89_000);
  expect(reservations.readerOf(ids[0])).toBe('Gil');
  vi.advanceTimersByTime(2000);
  expect(reservations.readerOf(ids[0])).toBeNull();
});

test('a change of password or role, or a removal, signs that account out everywhere', async () => {
  using day = await team(PATIENT);
  const { Ada, Arb, Gil, Gwen, Ann } = day.as;
  const elsewhere = day.page();
  await elsewhere.signIn('Gil');
  using stream = await elsewhere.listen();
  await expect(
    Gil.api.accounts.changePassword.mutate({ current: 'wrong', password: 'another password' }),
  ).rejects.toThrow(/is wrong/);
  await expect(
    Gil.api.accounts.changePassword.mutate({ current: PASSWORD, password: 'short' }),
  ).rejects.toThrow(/8 to 200/);
  await Gil.api.accounts.changePassword.mutate({ current: PASSWORD, password: 'anoth\u00e9r password' });
  await stream.ended;
  await Ada.api.accounts.setRole.mutate({ name: 'Arb', role: 'annotator' });
  await Ada.api.accounts.remove.mutate('Gwen');
  for (const { api } of [Gil, elsewhere, Arb, Gwen])
    expect(await api.state.query()).toMatchObject({ locked: 'p', project: null, recent: [] });
  expect((await Ann.api.state.query()).grader).toBe('Ann');
  await expect(Gil.signIn('Gil')).rejects.toThrow(/is wrong/);
  await Gil.signIn(' gil ', 'anothe\u0301r password');

  await expect(Ada.api.accounts.remove.mutate('Ada')).rejects.toThrow(/only administrator/);
  await expect(Ada.api.accounts.setRole.mutate({ name: 'Ada', role: 'grader' })).rejects.toThrow(
    /only administrator/,
  );
  await expect(
    Ada.api.accounts.add.mutate({ name: 'GIL', role: 'admin', password: PASSWORD }),
  ).rejects.toThrow(/already exists/);
  const stored = readFileSync(day.folder.path('p/project.sqlite'), 'latin1');
  expect(
    [PASSWORD, day.recoveryCode, Ada.headers['x-session']].filter((secret) => stored.includes(secret)),
  ).toEqual([]);
  await Ada.api.accounts.turnOff.mutate();
  expect(await day.api.state.query()).toMatchObject({ locked: null, role: null, grader: 'A' });
});

test('guessing is slowed down, even when the guesses are sent at once', async () => {
  using day = await team(PATIENT);
  const page = day.page();
  const guesses = await Promise.allSettled(
    Array.from({ length: 9 }, (_, n) => page.signIn('Gil', `guess number ${n}`)),
  );
  const said = guesses.map((guess) => (guess.status === 'rejected' ? String(guess.reason) : 'signed in'));
  expect([/is wrong/, /too many/].map((words) => said.filter((each) => words.test(each)).length)).toEqual([
    5, 4,
  ]);
  await expect(page.signIn('Gil')).rejects.toThrow(/too many/);
  await page.signIn('Gwen');
  vi.setSystemTime(Date.now() + 16_000);
  await page.signIn('Gil');
});

test('a session ends when its user is idle, however much its page asks', async () => {
  using day = await team(PATIENT, { idleMinutes: 5 });
  const { sessions } = day.workstation.projectFor(day.as.Gil.headers['x-project']);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const [active, idle] = [day.as.Gil, day.as.Gwen].map(({ api }) => api);
  for (const api of [active, idle]) await api.accounts.keepAlive.mutate();
  for (let minute = 0; minute < 6; minute++) {
    await active.accounts.keepAlive.mutate();
    await idle.screening.visits.query(EVERY_VISIT);
    vi.advanceTimersByTime(60_000);
  }
  expect(
    [day.as.Gil, day.as.Gwen].map(({ headers }) => sessions.find(headers['x-session'])?.account.name),
  ).toEqual(['Gil', undefined]);
});

test("the recovery code sets an administrator's password, once", async () => {
  using day = await team(PATIENT);
  const { api } = day.page();
  const attempt = { name: 'Ada', code: day.recoveryCode.toLowerCase(), password: 'a new password' };
  await expect(api.accounts.recover.mutate({ ...attempt, name: 'Gil' })).rejects.toThrow(
    /not an administrator/,
  );
  await expect(api.accounts.recover.mutate({ ...attempt, password: 'short' })).rejects.toThrow(/8 to 200/);
  const { recoveryCode } = await api.accounts.recover.mutate(attempt);
  expect((await day.as.Ada.api.state.query()).locked).toBe('p');
  await expect(api.accounts.recover.mutate(attempt)).rejects.toThrow(/is wrong/);
  await api.accounts.recover.mutate({ ...attempt, code: recoveryCode });
  await day.page().signIn('Ada', attempt.password);
});

test('the audit trail has sign-ins, views and exports, and nothing that was typed in error', async () => {
  using day = await team(PATIENT);
  const { Ada, Gil, Ann } = day.as;
  const [id] = (await Gil.api.screening.visits.query(EVERY_VISIT)).ids;
  for (let again = 0; again < 2; again++) await Gil.api.screening.visit.query(id);
  await fetch(`${day.origin}/api/photos/1/colour`, { headers: Ann.headers });
  await day
    .page()
    .signIn('my password', 'Gil')
    .catch(() => undefined);
  await Ada.api.project.backUp.mutate(day.folder.path());
  await day.idle();
  const trail = auditTrail(day.workstation.projectFor(Ada.headers['x-project']).project.db, 5);
  expect(trail.map(({ actor, action, visitId }) => [actor, action.code, visitId]).reverse()).toEqual([
    ['Ann', 'signedIn', null],
    ['Gil', 'viewedVisit', id],
    ['Ann', 'viewedVisit', id],
    ['Unknown', 'signInRefused', null],
    ['Ada', 'exported', null],
  ]);
});

test('the command line adds accounts, with the password from standard input', async () => {
  using day = await clinic(PATIENT);
  const project = day.folder.path('p');
  await day.api.closeProject.mutate();
  const user = (input: string, ...args: string[]) =>
    redfree(['user', args[0], project, ...args.slice(1)], {}, [], input);
  expect(await user('', 'add', 'Ada', '--role', 'admin')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/8 to 200/) as unknown,
  });
  expect((await user(`${PASSWORD}\r\n`, 'add', 'Ada', '--role', 'admin')).stdout).toMatch(
    /recovery code.*\w{5}-\w{5}/,
  );
  expect((await user('first password', 'add', 'Gil', '--role', 'grader')).stdout).not.toMatch(/recovery/);
  await user(PASSWORD, 'password', 'gil');
  expect(await redfreeJson('user', 'list', project)).toEqual([
    { name: 'Ada', role: 'admin' },
    { name: 'Gil', role: 'grader' },
  ]);
  await day.api.openProject.mutate(project);
  for (const name of ['Ada', 'Gil']) await pageAt(day.origin, day.headers()).signIn(name);
});
