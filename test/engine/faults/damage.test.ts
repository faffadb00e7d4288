// Files that are cut short or altered: a project's models, a work package, and a shard's folder.
import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { backUpProject } from '../../../electron/engine/jobs/backUpProject.ts';
import { checkProject } from '../../../electron/engine/jobs/checkProject.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { BUNDLED_MODELS } from '../../../electron/engine/locations.ts';
import { readModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { format1Name } from '../../../electron/engine/networks/parts.ts';
import { partFolder, verifyPart } from '../../../electron/engine/project/modelParts.ts';
import { addVersion, adopt, exportModels, modelsOf } from '../../../electron/engine/project/modelVersions.ts';
import { refusedFiles } from '../../../electron/engine/project/photos.ts';
import { openProject, type Project } from '../../../electron/engine/project/project.ts';
import { mapByTask } from '../../../shared/models.ts';
import { startEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { photo, projectAt } from '../../support/projects.ts';

function withVersion(path: string) {
  const project = openProject(path, { create: true });
  addVersion(project, readModelSet(BUNDLED_MODELS), { parentId: null, madeBy: 'A', report: null });
  return project;
}

function nameAsFormat1(project: Project) {
  const { folders } = modelsOf(project, 1);
  const parts = mapByTask(folders, (from, task) => {
    const name = format1Name(from, task);
    renameSync(from, partFolder(project.folder, name));
    return name;
  });
  project.db.prepare('UPDATE model_version SET parts = ?').run(JSON.stringify(parts));
}

const halve = (path: string, bytes = readFileSync(path)) =>
  writeFileSync(path, bytes.subarray(0, bytes.length / 2));

test('any byte that is changed, or cut from the end, in any file of a kept model is found', () => {
  using folder = scratch();
  using project = withVersion(folder.path('p'));
  const { folders } = modelsOf(project, 1);
  for (const task of ['grader', 'grade'] as const) {
    for (const path of readdirSync(folders[task]).map((name) => join(folders[task], name))) {
      const bytes = readFileSync(path);
      const isFound = fc.property(fc.nat(bytes.length - 1), fc.boolean(), (at, cut) => {
        writeFileSync(path, cut ? bytes.subarray(0, at) : bytes.with(at, bytes[at] ^ 1));
        expect(() => verifyPart(folders[task], task)).toThrow(basename(folders[task]));
      });
      fc.assert(isFound, { numRuns: 3 });
      rmSync(path);
      expect(() => verifyPart(folders[task], task)).toThrow(`its ${basename(path)} is missing`);
      writeFileSync(path, bytes);
    }
    verifyPart(folders[task], task);
  }
});

test('in a part of format 1, too, any file that is cut short is found', () => {
  using folder = scratch();
  using project = withVersion(folder.path('p'));
  nameAsFormat1(project);
  const { grader } = modelsOf(project, 1).folders;
  verifyPart(grader, 'grader');
  for (const path of readdirSync(grader).map((name) => join(grader, name))) {
    const bytes = readFileSync(path);
    halve(path);
    expect(() => verifyPart(grader, 'grader')).toThrow(basename(grader));
    writeFileSync(path, bytes);
  }
});

test.each([
  ['today', () => undefined],
  ['in format 1', nameAsFormat1],
])(
  'a cut model.json, kept as %s, is named, is never copied, and is mended by a good copy',
  async (_, rename) => {
    using folder = scratch();
    {
      using project = withVersion(folder.path('p'));
      rename(project);
      adopt(project, 1, 'A');
      const models = modelsOf(project, 1);
      exportModels(models, folder.path('good'));
      halve(join(models.folders.lesions, 'model.json'));
      const damage = [
        {
          name: 'Model version 1',
          reason: expect.stringMatching(/lesions-.*model.json is damaged/) as string,
        },
      ];
      expect((await checkProject({ project })).problems).toEqual(damage);
      expect((await backUpProject({ project }, folder.path('backup'))).leftOut).toEqual(damage);
      expect(readdirSync(folder.path('backup/models')).map((name) => name.split('-')[0])).toEqual(
        Object.keys(models.folders)
          .filter((task) => task !== 'lesions')
          .toSorted(),
      );
      expect(() => exportModels(models, folder.path('bad'))).toThrow(/model.json is damaged/);
      expect(existsSync(folder.path('bad'))).toBe(false);
    }
    using engine = await startEngine(folder.path());
    const { api, workstation } = engine;
    const { project } = workstation.open(folder.path('p'));
    await api.setGrader.mutate('A');
    expect((await api.models.list.query()).damage).toMatch(/model.json is damaged/);
    expect(await api.models.import.mutate(folder.path('good'))).toBe(1);
    expect(await api.models.list.query()).toMatchObject({ damage: null, inUse: 1, versions: { length: 1 } });
    expect((await checkProject({ project })).problems).toEqual([]);
  },
);

test('a work package that is cut anywhere is said to be damaged, and the project is not', async () => {
  using folder = scratch({ 'in/1.png': await photo(1) });
  using worker = new WorkerProcess();
  using project = projectAt(folder.path('p'), worker);
  await project.import(folder.path('in'));
  await project.export({ format: 'package', out: folder.path('out') });
  const bytes = readFileSync(folder.path('out/p.redfree'));
  for (const length of [0, 50, 4096, bytes.length - 100]) {
    const { refused } = await project.import(folder.write('cut.redfree', bytes.subarray(0, length)));
    expect(refused.map(({ reason }) => reason)).toEqual([
      'The work package is damaged or cut short. Ask for it to be sent again.',
    ]);
  }
});

test('an unfinished shard is named once among the refusals, until it has finished', async () => {
  using folder = scratch({
    'out/2/.redfree-done/shard.txt': '2/2',
    'out/2/masks/a_MA.png': await photo(1),
    'out/2/masks/a_HE.png': await photo(2),
  });
  using worker = new WorkerProcess();
  using project = projectAt(folder.path('p'), worker);
  expect((await project.import(folder.path('out'))).refused).toEqual([
    { name: 'out/2', reason: expect.stringMatching(/shard has not finished/) as string },
  ]);
  folder.write('out/2/results.csv', '');
  await project.import(folder.path('out'));
  expect(refusedFiles(project.db)).toEqual([]);
});
