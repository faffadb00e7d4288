import { range } from 'd3-array';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { assert, expect, test, vi } from 'vitest';
import type { EngineEvent } from '../../../electron/engine/api/events.ts';
import { backup } from '../../../electron/engine/cli/upkeep.ts';
import type { JobStatus } from '../../../electron/engine/jobs/lane.ts';
import { WorkerHung, WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { addJob } from '../../../electron/engine/project/jobRecords.ts';
import { allPhotos } from '../../../electron/engine/project/photos.ts';
import { isProject, openProject } from '../../../electron/engine/project/project.ts';
import { redfree } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { onEvent, startEngine, until } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { filesUnder, photo } from '../../support/projects.ts';

/** A project of four photos, and an empty folder `safe` beside it. */
async function desk() {
  const day = await clinic({ ...bothEyes('1', 10), ...bothEyes('2', 20) });
  const { workstation, folder } = day;
  mkdirSync(folder.path('safe'));
  const open = () => workstation.projectFor(workstation.current?.key);
  const notices: string[] = [];
  onEvent(workstation, (event) => event.type === 'notice' && notices.push(event.text));
  /** Acts once, at the very moment that a job has done so much. */
  function when(kind: JobStatus['kind'], done: number, act: (id: number) => void) {
    const listener = (event: EngineEvent) => {
      const job = event.type === 'jobs' && event.jobs.find((j) => j.kind === kind && j.done === done);
      if (!job) return;
      stop();
      act(job.id);
    };
    const stop = onEvent(workstation, listener);
  }
  function reopen() {
    workstation.close();
    workstation.open(folder.path('p')).analyse = () => undefined;
  }
  const names = () => allPhotos(open().project.db).map(({ name }) => name);
  return { ...day, open, notices, when, reopen, names, safe: folder.path('safe') };
}

test('every job is listed, and Cancel stops only its own, whether that runs or waits', async () => {
  using day = await desk();
  const open = day.open();
  const [a, b, c] = await Promise.all(
    range(3).map(async (n) => day.folder.write(`${n}.png`, await photo(n))),
  );
  for (const path of [a, b, c, c]) open.import([path]);
  open.start({ kind: 'check' });
  open.start({ kind: 'backup', out: day.folder.path('safe', 'copy') });
  expect(open.jobs.map(({ kind, state, detail }) => [kind, state, detail])).toEqual([
    ['import', 'running', '0.png'],
    ['import', 'waiting', '1.png'],
    ['import', 'waiting', '2.png'],
    ['check', 'running', undefined],
    ['backup', 'waiting', 'to safe'],
  ]);
  const [first, second, , check] = open.jobs;
  for (const { id } of [first, second, check, check]) open.cancel(id);
  await day.idle();
  await day.api.project.cancel.mutate(first.id);
  expect(day.names().slice(4)).toEqual(['2.png']);
  expect(isProject(day.folder.path('safe', 'copy'))).toBe(true);
});

test('one analysis serves every request and adoption, and one asked for after a cancel is not lost', async () => {
  using folder = scratch();
  using engine = await startEngine(folder.path());
  const open = engine.workstation.open(folder.path('p'), { create: true });
  const states = () => open.jobs.map(({ state }) => state);
  for (const _ of range(2)) {
    open.analyse();
    open.takeUpModels();
  }
  expect(states()).toEqual(['running']);
  open.cancel(open.jobs[0].id);
  open.analyse();
  open.analyse();
  expect(states()).toEqual(['stopping', 'waiting']);
  await engine.idle();
});

test('watched files are one job, and those that a cancel leaves come in on request, or on reopening', async () => {
  using day = await desk();
  for (const n of range(12)) day.folder.write(`camera/${n}.png`, await photo(n));
  let mostRows = 0;
  onEvent(day.workstation, (event) => {
    if (event.type === 'jobs') mostRows = Math.max(mostRows, event.jobs.length);
  });
  const cancelAtThird = () => day.when('import', 2, (id) => day.open().cancel(id));
  const settled = async () => {
    await until(() => day.open().watch.heldBack > 0);
    await day.idle();
    return [day.names().length - 4, await day.api.project.heldBack.query()];
  };
  cancelAtThird();
  await day.api.screening.watch.mutate(day.folder.path('camera'));
  expect(await settled()).toEqual([2, 10]);
  cancelAtThird();
  await day.api.project.importHeldBack.mutate();
  expect(await settled()).toEqual([4, 8]);
  expect(mostRows).toBe(1);

  // A photo that did come in, and was erased, must not come back with the rest.
  const erased = day.names()[4];
  await day.api.screening.erase.mutate(
    day.open().project.db.prepare<[], number>('SELECT visit_id FROM photo WHERE id = 5').pluck().get() ?? 0,
  );
  day.reopen();
  await until(() => day.notices.includes('Imported 8 new photos from the watched folder.'));
  expect(day.names()).toHaveLength(15);
  expect(day.names()).not.toContain(erased);
});

test("a cancelled or failed backup leaves nothing but other people's files", async () => {
  using day = await desk();
  const backUp = async () => {
    await day.api.project.backUp.mutate(day.safe);
    await day.idle();
  };
  day.when('backup', 2, (id) => day.open().cancel(id));
  await backUp();
  expect([readdirSync(day.safe), day.notices]).toEqual([[], []]);

  // Without its database, the last step fails.
  day.when('backup', 3, () => {
    const [copy] = readdirSync(day.safe);
    day.folder.write(`safe/${copy}/photos/notes.txt`, 'mine');
    rmSync(day.folder.path('safe', copy, '.unfinished', 'project.sqlite'));
  });
  await backUp();
  expect(filesUnder(day.safe)).toEqual([expect.stringMatching(/notes.txt$/)]);
  expect(day.notices).toEqual([expect.stringMatching(/could not be used/)]);
});

test('a backup that closing cuts short resumes, without the photos that the project no longer has', async () => {
  using day = await desk();
  day.when('backup', 2, () => day.workstation.close());
  await day.api.project.backUp.mutate(day.safe);
  await until(() => day.workstation.current === null && filesUnder(day.safe).length >= 3);
  const [copy] = readdirSync(day.safe);
  expect(isProject(day.folder.path('safe', copy))).toBe(false);
  const stale = day.folder.write(`safe/${copy}/photos/ab/${'ab'.repeat(32)}.jpg`, 'erased');
  day.reopen();
  await day.idle();
  expect([readdirSync(day.safe), existsSync(stale)]).toEqual([[copy], false]);
  expect((await redfree(['check', day.folder.path('safe', copy)])).stdout).toMatch(
    /is sound.* 4 photos were checked/,
  );
});

test('Ctrl+C removes a backup, but not the empty folder that it was given', async () => {
  using day = await desk();
  day.workstation.close();
  using _ = vi.spyOn(console, 'error').mockImplementation(() => process.emit('SIGINT'));
  for (const out of [day.safe, day.folder.path('safe', 'new')]) {
    await expect(backup(day.folder.path('p'), { out })).rejects.toThrow(/cancelled/);
    expect(readdirSync(day.safe)).toEqual([]);
  }
});

test('a cancelled export leaves nothing, even from before a crash, and two at once get a folder each', async () => {
  using day = await desk();
  const request = { format: 'package', parent: day.safe, partial: false } as const;
  day.when('export', 2, (id) => day.open().cancel(id));
  await day.api.project.export.mutate(request);
  await day.idle();
  day.folder.write('safe/old/.unfinished-package/p.redfree', 'half');
  day.open().import([day.folder.path('in')]);
  day.open().start({ kind: 'export', format: 'package', out: day.folder.path('safe', 'old') });
  day.open().cancel(day.open().jobs[1].id);
  await day.idle();
  expect(readdirSync(day.safe)).toEqual([]);

  vi.setSystemTime(Date.now());
  await Promise.all([1, 2].map((id) => day.api.project.export.mutate({ ...request, photoIds: [id] })));
  vi.useRealTimers();
  await day.idle();
  expect(filesUnder(day.safe).filter((name) => name.endsWith('.redfree'))).toHaveLength(2);
});

test("a project's own record cannot make Redfree remove files from a folder that it was not given", async () => {
  using elsewhere = scratch({ 'copy/.unfinished/project.sqlite': 'theirs' });
  using folder = scratch();
  {
    using project = openProject(folder.path('p'), { create: true });
    addJob(project.db, { kind: 'backup', out: elsewhere.path('copy') });
  }
  using engine = await startEngine(folder.path());
  await engine.api.openProject.mutate(folder.path('p'));
  await engine.idle();
  expect(filesUnder(elsewhere.path())).toHaveLength(1);
});

test('uploads go when their copying or import is cancelled, or the project closes, and not before', async () => {
  using day = await desk();
  const batches = range(4).map(() => crypto.randomUUID());
  const [copying, importing, waiting, abandoned] = batches;
  for (const batch of batches) day.folder.write(`p/cache/uploads/${batch}/1.png`, await photo(1));
  const left = () => new Set(readdirSync(day.folder.path('p/cache/uploads')));
  const begin = (batch: string) =>
    day.open().import([day.folder.path('p/cache/uploads', batch)], { staged: true });
  await day.api.project.discardUploads.mutate(copying);
  begin(importing);
  day.open().cancel(day.open().jobs[0].id);
  await day.idle();
  expect(left()).toEqual(new Set([waiting, abandoned]));
  begin(waiting);
  day.workstation.close();
  expect(left()).toEqual(new Set([waiting]));
});

test('nothing is exported, backed up or created inside a project, by any way in', async () => {
  using day = await desk();
  const { api, folder } = day;
  openProject(folder.path('other'), { create: true })[Symbol.dispose]();
  symlinkSync(folder.path('p', 'photos'), folder.path('link'), 'junction');
  const before = filesUnder(folder.path());
  for (const parent of ['p', 'p/photos', 'other', 'link'].map((name) => folder.path(name))) {
    for (const attempt of [
      () => api.project.backUp.mutate(parent),
      () => api.project.export.mutate({ format: 'grades', parent, partial: false }),
      () => api.models.export.mutate({ version: null, parent }),
      () => api.createProject.mutate({ parent, name: 'q' }),
    ])
      await expect(attempt()).rejects.toThrow(/is a project, and nothing else may be put inside it/);
  }
  expect(await redfree(['backup', folder.path('other'), '--out', folder.path('link/a/b')])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is a project') as string,
  });
  expect(filesUnder(folder.path()).filter((name) => !/settings|journal/.test(name))).toEqual(
    before.filter((name) => !/settings|journal/.test(name)),
  );
});

test.skipIf(process.platform === 'win32')(
  'a task that hangs is tried once, and the next is done',
  async () => {
    using worker = new WorkerProcess();
    using folder = scratch({ 'p.redfree': 'words' });
    const task = () =>
      worker.run('packageEntries', folder.path('p.redfree')).catch((error: unknown) => error);
    await task();
    assert(worker.pid);
    process.kill(worker.pid, 'SIGSTOP');
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const hanging = task();
    await vi.advanceTimersByTimeAsync(10 * 60_000);
    vi.useRealTimers();
    expect(await hanging).toBeInstanceOf(WorkerHung);
    expect(String(await task())).toMatch(/work package is damaged/);
  },
);
