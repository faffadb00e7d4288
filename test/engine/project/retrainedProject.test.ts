// formats/1-retrained holds a project and a work package that the first release wrote, faults and all.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkProject } from '../../../electron/engine/jobs/checkProject.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { layerHeads } from '../../../electron/engine/project/layers.ts';
import { retrainedIn } from '../../../electron/engine/networks/lineage.ts';
import { modelsInUse } from '../../../electron/engine/project/modelVersions.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { ROOT } from '../../../scripts/tools.ts';
import { maskDecision } from '../../../shared/decisions/masks.ts';
import { startEngine } from '../../support/engine.ts';
import { redfree, redfreeJson } from '../../support/cli.ts';
import { scratch, type Scratch } from '../../support/files.ts';
import { everyPhoto, everyVisit } from '../../support/lists.ts';
import { sample } from '../../support/pictures.ts';
import { photo, projectAt } from '../../support/projects.ts';
import { bundled, trueGrade, unseenCamera } from '../../support/unseenCamera.ts';

const FIXTURE = join(import.meta.dirname, 'formats', '1-retrained');

function maskStates(db: Parameters<typeof layerHeads>[0]) {
  return [2, 3, 4].flatMap((id) =>
    (['MA', 'HE'] as const).map((layer) => {
      const { inForce, state } = maskDecision(layerHeads(db, id), layer);
      return inForce?.author ?? state;
    }),
  );
}
const MASK_STATES = ['A', 'inProgress', 'Consensus', 'outOfDate', 'A', 'none'];

function unpack(folder: Scratch) {
  cpSync(join(FIXTURE, 'project'), folder.path('p'), { recursive: true });
  // The version's copies of that release's bundled files are 29 MB, and git has them already.
  const files = JSON.parse(readFileSync(join(FIXTURE, 'bundled-files.json'), 'utf8')) as Record<
    string,
    string
  >;
  for (const [path, blob] of Object.entries(files))
    folder.write(`p/${path}`, execFileSync('git', ['cat-file', 'blob', blob], { cwd: ROOT, maxBuffer: 1e8 }));
}

test('a project with signatures, masks and an adopted model opens whole, and analyses a new photo with it', async () => {
  using folder = scratch({ 'new.jpg': await sample(520).jpeg().toBuffer() });
  unpack(folder);
  using engine = await startEngine(folder.path());
  const { api } = engine;
  const { project, models } = engine.workstation.open(folder.path('p'));
  expect(await checkProject({ project })).toEqual({ photos: 18, problems: [] });
  expect(await api.models.list.query()).toMatchObject({
    inUse: 1,
    damage: null,
    versions: [{ report: { target: 'grade', after: 1 } }],
  });

  const { rows } = await api.screening.referrals.query();
  expect(rows.map((row) => [row.patient, row.outcome, row.status, row.other_cause]).sort()).toEqual([
    ['P2', 'Urgent referral', 'Provisional: unread', ''],
    ['P3', 'Referral', 'Provisional: to be amended', ''],
    ['P4', 'Referral', 'Signed', 'cataract; suspected melanoma'],
    ['P6', 'Urgent referral', 'Provisional: unread', ''],
    ['P8', 'Urgent referral', 'Signed', ''],
  ]);
  const arbitrated = (await everyVisit(api)).find(({ identifier }) => identifier === 'P8');
  expect((await api.screening.visit.query(arbitrated?.id ?? 0)).final).toMatchObject({ grader: 'C' });
  const stored = readFileSync(folder.path('p/project.sqlite'));
  expect(['Note on P1', 'Note on an erased patient'].map((note) => stored.includes(note))).toEqual([
    true,
    false,
  ]);
  expect(maskStates(project.db)).toEqual(MASK_STATES);
  expect((await everyPhoto(api)).entries[0].grade.inForce).toMatchObject({ author: 'A', verdict: 3 });

  await api.project.import.mutate([folder.path('new.jpg')]);
  await engine.idle();
  const predictions = (await everyPhoto(api)).entries
    .filter(({ name }) => /^(eye|new)\.jpg/.test(name))
    .map(({ prediction }) => prediction);
  expect(predictions).toMatchObject(Array(2).fill({ model: models.version, findings: { status: 'graded' } }));
});

test('its models are called outdated, still work as a folder, and are refitted on the bundled ones', async () => {
  using folder = scratch({ 'new/eye.jpg': await sample(520).jpeg().toBuffer() });
  unpack(folder);
  const path = folder.path('p');
  expect(await redfreeJson('models', path, '--export', folder.path('old'))).toMatchObject({
    inUse: 1,
    outdated: true,
  });
  expect(
    await redfreeJson(
      'analyze',
      folder.path('new'),
      '--models',
      folder.path('old'),
      '--out',
      folder.path('out'),
    ),
  ).toMatchObject({ graded: 1 });
  expect((await redfree(['refit', path])).stderr).toMatch(/too few photos.*adopt them/);

  await unseenCamera(folder, 'p', 100, 'dr_grade', trueGrade, (n) => photo(100 + n));
  expect(await redfreeJson('refit', path)).toMatchObject({
    version: 2,
    target: 'grade',
    comparedWith: 1,
    objections: [],
    adopted: true,
  });
  expect(await redfreeJson('models', path)).toMatchObject({ inUse: 2, outdated: false });
  expect((await redfree(['refit', path])).stderr).toMatch(/already rest on the bundled/);
  {
    using project = openProject(path);
    const { cards } = modelsInUse(project);
    expect([retrainedIn(cards), cards.encoder]).toEqual([['grade'], bundled.cards.encoder]);
  }
  expect(await redfreeJson('models', path, '--roll-back')).toMatchObject({ inUse: 1, outdated: true });
});

test('a work package of that release gives the same masks', async () => {
  using folder = scratch();
  using worker = new WorkerProcess();
  using project = projectAt(folder.path('p'), worker);
  expect(await project.import(join(FIXTURE, 'work.redfree'))).toMatchObject({ added: 4, refused: [] });
  expect(maskStates(project.db)).toEqual(MASK_STATES);
});
