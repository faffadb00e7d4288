import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { originalPath } from '../../../electron/engine/project/photoFiles.ts';
import { getPhoto } from '../../../electron/engine/project/photos.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { readsOf } from '../../../electron/engine/project/reads.ts';
import { available } from '../../../scripts/tools.ts';
import { redfree, redfreeJson } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { scratch } from '../../support/files.ts';
import { blank, sample } from '../../support/pictures.ts';
import { filesUnder } from '../../support/projects.ts';
import { dirname } from 'node:path';
import { openJobs } from '../../../electron/engine/project/jobRecords.ts';
import { servedEngine } from '../../support/engine.ts';

const mayMount = available(
  spawnSync('unshare', ['-rm', 'true']).status === 0,
  'a disk of their own',
  'They need Linux, with unprivileged user namespaces.',
);

/** A file system that only the commands run through it can see. */
async function ownDisk(path: string) {
  mkdirSync(path);
  const holder = spawn('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs none "$0" && echo && cat', path]);
  await once(holder.stdout, 'data');
  const through = ['nsenter', '-t', String(holder.pid), '-U', '-m', '--preserve-credentials'];
  const run = (...command: string[]) => spawnSync(through[0], [...through.slice(1), ...command]);
  return {
    redfree: (...args: string[]) => redfree(args, {}, through),
    remount: (options: string) => expect(run('mount', '-o', `remount,${options}`, path).status).toBe(0),
    fill: () => run('dd', 'if=/dev/zero', `of=${path}/filler`, 'bs=4k'),
    [Symbol.dispose]: () => void holder.stdin.end(),
  };
}

test.runIf(mayMount)('a full disk and a read-only one are named as such, and damage nothing', async () => {
  using folder = scratch({
    'first/1.png': await blank(1),
    'more/2.png': await sample(1400).png().toBuffer(),
    'labels.csv': 'file,dr_grade\n1.png,3\n',
  });
  using disk = await ownDisk(folder.path('disk'));
  const project = folder.path('disk', 'p');
  disk.remount('size=1m');
  expect((await disk.redfree('import', project, folder.path('first'))).status).toBe(0);
  const fails = async (cause: RegExp, ...args: string[]) => {
    const { status, stderr } = await disk.redfree(...args);
    expect([status, stderr]).toEqual([1, expect.stringMatching(cause)]);
  };

  await fails(/The disk is full/, 'import', project, folder.path('more'));
  disk.fill();
  await fails(/The disk is full/, 'import', project, folder.path('labels.csv'));
  await fails(/The disk is full/, 'analyze', folder.path('first'), '--out', folder.path('disk', 'out'));
  expect((await disk.redfree('backup', project, '--out', folder.path('rescued'))).status).toBe(0);
  expect(await redfreeJson('check', folder.path('rescued'))).toMatchObject({ ok: true, photos: 1 });

  disk.remount('ro');
  await fails(/read-only/, 'run', project);
  await fails(
    /read-only/,
    'export',
    folder.path('rescued'),
    '--format',
    'grades',
    '--out',
    folder.path('disk', 'x'),
  );

  disk.remount('rw,size=20m');
  const again = await disk.redfree(
    'import',
    project,
    folder.path('more'),
    folder.path('labels.csv'),
    '--json',
  );
  expect(JSON.parse(again.stdout)).toMatchObject({ added: 1, labels: 1, refused: [] });
  expect((await disk.redfree('check', project)).stdout).toMatch(/is sound.* 2 photos were checked/);
});

test('a missing or altered photo is never shown, and `check` names it', async () => {
  using folder = scratch({
    'in/1.png': await blank(1),
    'in/2.png': await blank(2),
    'in/3.png': await blank(3),
  });
  const path = folder.path('p');
  await redfreeJson('import', path, folder.path('in'));
  {
    using project = openProject(path);
    rmSync(originalPath(path, getPhoto(project.db, 1)));
    writeFileSync(originalPath(path, getPhoto(project.db, 2)), await blank(9));
  }
  {
    await using engine = await servedEngine(folder.path('home'), path);
    const show = async (id: number) =>
      (await fetch(`${engine.origin}/api/photos/${id}/colour`, { headers: engine.headers() })).text();
    expect([await show(1), await show(2)]).toEqual([
      expect.stringMatching(/is missing/),
      expect.stringMatching(/has been altered/),
    ]);
  }
  const { status, stdout } = await redfree(['check', path, '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { ok: false, problems: [{ name: '1.png' }, { name: '2.png' }] },
  ]);
  expect(await redfreeJson('backup', path, '--out', folder.path('backup'))).toMatchObject({
    photos: 1,
    leftOut: { length: 2 },
  });
  await redfreeJson('import', path, folder.path('in'));
  expect(await redfreeJson('check', path)).toMatchObject({ ok: true });

  copyFileSync(folder.path('p/project.sqlite'), folder.path('p/project (conflicted copy).sqlite'));
  expect((await redfree(['check', path])).stdout).toMatch(/second database/);
  folder.write(
    'p/project.sqlite',
    readFileSync(folder.path('p/project.sqlite')).fill(7, 5 * 4096, 40 * 4096),
  );
  const damaged = await redfree(['check', path]);
  expect([damaged.status, damaged.stdout + damaged.stderr]).toEqual([
    1,
    expect.stringMatching(/database is damaged/),
  ]);
});

test('a backup made while the project is in use opens, with its work and none of its jobs', async () => {
  using day = await clinic(bothEyes('1', 10));
  await day.api.project.grade.mutate({ photoId: 1, verdict: 3, modelVisible: false });
  mkdirSync(day.folder.path('safe'));
  await day.api.project.backUp.mutate(day.folder.path('safe'));
  await day.idle();
  const copy = day.folder.path(
    'safe',
    dirname(filesUnder(day.folder.path('safe')).find((name) => name.endsWith('project.sqlite')) ?? ''),
  );
  expect(await redfreeJson('check', copy)).toMatchObject({ ok: true, photos: 2 });
  using backup = openProject(copy);
  expect([readsOf(backup.db, 1), openJobs(backup.db)]).toMatchObject([[{ verdict: 3 }], []]);
});

test('on a synced drive the one file holds every edit, and two machines never write at once', async () => {
  using day = await clinic(bothEyes('1', 10));
  const { folder, api } = day;
  const grade = () => api.project.grade.mutate({ photoId: 1, verdict: 3, modelVisible: false });
  await grade();
  mkdirSync(folder.path('synced'));
  // By another process, since closing a file frees this one's locks on it.
  spawnSync(process.execPath, [
    '-e',
    'fs.copyFileSync(...process.argv.slice(1))',
    folder.path('p/project.sqlite'),
    folder.path('synced/project.sqlite'),
  ]);
  const heldBy = (where: string, minutesAgo: number) =>
    folder.write(
      `${where}/holder.json`,
      JSON.stringify({ machine: 'room-2', process: 7, renewedAt: Date.now() - minutesAgo * 60_000 }),
    );
  heldBy('synced', 2);
  expect(() => openProject(folder.path('synced'))).toThrow(/process 7 on room-2/);
  heldBy('synced', 20);
  {
    using synced = openProject(folder.path('synced'));
    expect(readsOf(synced.db, 1)).toHaveLength(1);
    // A sync replaces a file by renaming another over it.
    renameSync(folder.write('newer', ''), folder.path('synced/project.sqlite'));
    expect(synced.checkStillHeld).toThrow(/Nothing more is saved/);
  }

  heldBy('p', 0);
  await expect(grade()).rejects.toThrow(/opened on another machine/);
  day.workstation.close();
  expect(existsSync(folder.path('p/holder.json'))).toBe(true);
});
