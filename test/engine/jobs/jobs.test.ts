import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { assert, expect, test } from 'vitest';
import { analyseProject } from '../../../electron/engine/jobs/analyseProject.ts';
import { importFiles } from '../../../electron/engine/jobs/import/importFiles.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { BUNDLED_MODELS } from '../../../electron/engine/locations.ts';
import { readModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { originalPath } from '../../../electron/engine/project/photoFiles.ts';
import { getPhoto } from '../../../electron/engine/project/photos.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { onEvent, startEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { blank } from '../../support/pictures.ts';
import { everyPhoto } from '../../support/lists.ts';
import { Analysts } from '../../../electron/engine/jobs/analysts.ts';

const models = readModelSet(BUNDLED_MODELS);

async function card(count: number) {
  const folder = scratch();
  for (let i = 1; i <= count; i++) folder.write(`card/${i}.png`, await blank(i));
  return folder;
}

async function imported(count: number) {
  const folder = await card(count);
  const project = openProject(folder.path('p'), { create: true });
  using worker = new WorkerProcess();
  await importFiles({ project, worker }, [folder.path('card')]);
  return { project, [Symbol.dispose]: () => [project, folder].forEach((each) => each[Symbol.dispose]()) };
}

const killAll = ({ pids }: Analysts) => pids.forEach((pid) => process.kill(pid, 'SIGKILL'));

test("a worker's crash costs no photo, and an open photo goes first", async () => {
  using held = await imported(6);
  using analysts = new Analysts();
  const order: number[] = [];
  const onPhoto = (id: number) => order.push(id) === 1 && killAll(analysts);
  const summary = await analyseProject({ ...held, onPhoto }, { models, analysts, urgent: () => [6, 5] });
  expect(order[0]).toBeGreaterThanOrEqual(5);
  expect(summary).toEqual({ analysed: 6, failed: [] });
});

test('a file that crashes every worker fails alone', async () => {
  using analysts = new Analysts();
  const ask = async (worker: WorkerProcess) => ({ backend: await worker.run('backend') });
  const crash = async (worker: WorkerProcess) => {
    const killer = setInterval(() => killAll(analysts), 20);
    killAll(analysts);
    return ask(worker).finally(() => clearInterval(killer));
  };
  expect(await analysts.analyse(0, models, crash)).toMatch(/worker process stopped/);
  expect(await analysts.analyse(0, models, ask)).toHaveProperty('backend');
});

test('an altered copy is never analysed, and importing again mends it without adding a photo', async () => {
  using folder = await card(2);
  using project = openProject(folder.path('p'), { create: true });
  using worker = new WorkerProcess();
  await importFiles({ project, worker }, [folder.path('card')]);
  writeFileSync(originalPath(project.folder, getPhoto(project.db, 1)), await blank(9));
  expect((await analyseProject({ project }, { models })).failed[0].reason).toMatch(/has been altered/);
  expect(await importFiles({ project, worker }, [folder.path()])).toMatchObject({
    added: 0,
    known: 2,
    refused: [],
  });
  expect(await analyseProject({ project }, { models })).toEqual({ analysed: 1, failed: [] });
});

test('a cancelled analysis stays stopped; an interrupted one resumes, even after the project is moved', async () => {
  using folder = await card(3);
  using engine = await startEngine(folder.path());
  const { api, workstation } = engine;
  const analysed = async () => (await everyPhoto(api)).entries.filter((entry) => entry.prediction).length;
  await api.createProject.mutate({ parent: folder.path(), name: 'p' });
  const open = workstation.current;
  assert(open);
  onEvent(workstation, (event) => {
    if (event.type === 'photo')
      queueMicrotask(() =>
        open.jobs.filter(({ kind }) => kind === 'analyse').forEach(({ id }) => open.cancel(id)),
      );
  });
  await api.project.import.mutate([folder.path('card')]);
  await engine.idle();
  expect((await everyPhoto(api)).entries).toHaveLength(3);
  expect(await analysed()).toBe(0);

  open.analyse();
  workstation.close();
  renameSync(folder.path('p'), folder.path('moved'));
  for (const gone of ['card', 'moved/cache']) rmSync(folder.path(gone), { recursive: true });
  await api.openProject.mutate(folder.path('moved'));
  await engine.idle();
  expect(await analysed()).toBe(3);
  expect((await fetch(`${engine.origin}/api/photos/1/thumbnail`, { headers: engine.headers() })).status).toBe(
    200,
  );
});
