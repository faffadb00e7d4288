import { existsSync, readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { trainingFolder } from '../../../electron/engine/jobs/train/training.ts';
import { trainProject } from '../../../electron/engine/jobs/train/trainProject.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { modelsOf } from '../../../electron/engine/project/modelVersions.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { EMPTY } from '../../../shared/masks/mask.ts';
import { childrenOf } from '../../support/cli.ts';
import { onEvent, startEngine, until } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { rectangle } from '../../support/masks.ts';
import { sample } from '../../support/pictures.ts';
import { projectAt } from '../../support/projects.ts';
import { bundled, trueGrade, unseenCamera } from '../../support/unseenCamera.ts';

afterEach(() => vi.unstubAllEnvs());

test('fine-tuning goes on from its checkpoint when the project is opened again or its worker dies, and a cancelled one leaves none', async () => {
  using folder = scratch();
  const size = { width: 500, height: 500 };
  // Different parts of it, since copies of one picture are never split.
  const views = [0, 250, 500].map((left) => sample(1000).extract({ left, top: 250, ...size }));
  for (const [n, view] of views.entries()) folder.write(`in/${n}.png`, await view.png().toBuffer());
  {
    using worker = new WorkerProcess();
    using project = projectAt(folder.path('p'), worker);
    await project.import(folder.path('in'));
    for (const id of [1, 2, 3]) project.draw(id, 'A', 'VS', rectangle(200, 200, 100, 100, size));
    project.draw(1, 'A', 'MA', EMPTY, false);
  }
  using engine = await startEngine(folder.path());
  const { api, workstation } = engine;
  const points = () => workstation.current?.jobs.at(0)?.curves?.points ?? [];
  const problems: string[] = [];
  onEvent(
    workstation,
    (event) => event.type === 'notice' && event.tone === 'problem' && problems.push(event.text),
  );
  async function trainAWhile() {
    await api.models.train.mutate({ target: 'vessels', depth: 'thorough', minutes: 0.1 });
    await vi.waitUntil(() => points().length >= 2 || !workstation.current?.jobs.length, {
      timeout: 200_000,
    });
    expect(problems).toEqual([]);
  }
  await api.setGrader.mutate('A');
  await api.openProject.mutate(folder.path('p'));
  await trainAWhile();
  const checkpoints = trainingFolder(workstation.projectFor(workstation.current?.key).project);
  for (const { id, kind } of workstation.current?.jobs ?? [])
    if (kind === 'train') await api.project.cancel.mutate(id);
  await engine.idle();
  expect(existsSync(checkpoints)).toBe(false);

  await trainAWhile();
  const begun = points();
  await api.closeProject.mutate();
  await api.openProject.mutate(folder.path('p'));
  await until(() => points().length > begun.length);
  for (const pid of childrenOf(process.pid)) process.kill(pid, 'SIGKILL');
  await engine.idle();
  expect(problems).toEqual([]);
  const { versions, inUse } = await api.models.list.query();
  expect(versions).toMatchObject([
    {
      report: {
        metric: 'Dice',
        labels: { training: 2, heldOut: 1 },
        referrals: { photos: 1 },
        leftOut: [],
      },
    },
  ]);
  expect(versions[0].report?.curves.points.slice(0, begun.length)).toEqual(begun);
  expect(inUse).toBeNull();
  expect((await api.models.cards.query(1)).vessels.sha256).not.toBe(bundled.cards.vessels.sha256);
  expect(readdirSync(checkpoints)).toEqual([]);
});

test.each([undefined, 'onnx'])(
  'a fine-tuned grader comes with heads that fit it, and is checked on the reference set for every disease: %s',
  async (backend) => {
    vi.stubEnv('REDFREE_BACKEND', backend);
    using folder = scratch();
    using project = openProject(await unseenCamera(folder, 'p', 16, 'dr_grade', trueGrade));
    const result = await trainProject(
      { project },
      { target: 'grade', depth: 'thorough', minutes: 0.05 },
      'A',
    );
    const { cards } = modelsOf(project, result.version);
    expect(cards.grader.sha256).not.toBe(bundled.cards.grader.sha256);
    expect(cards.lesions).toEqual(bundled.cards.lesions);
    const onReference = result.others.filter(({ name }) => name.includes('reference set'));
    expect(onReference).toHaveLength(2 * (1 + cards.diseases.classes.length));
    // A head that did not fit the new grader would be far from its parent.
    for (const { before, after } of onReference)
      expect(Math.abs((after ?? 9) - (before ?? 0))).toBeLessThan(0.3);
  },
);
