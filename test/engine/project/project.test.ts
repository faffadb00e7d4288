import Sqlite from 'better-sqlite3';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../electron/engine/project/migrations.ts';
import { addPhoto } from '../../../electron/engine/project/photos.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { addRead, readsOf } from '../../../electron/engine/project/reads.ts';
import { redfree, serve } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';

test('a project is backed up before a migration, and one that fails leaves it as it was', () => {
  using folder = scratch();
  openProject(folder.path(), { create: true })[Symbol.dispose]();
  const backup = folder.path('backups', `format-${MIGRATIONS.length}.sqlite`);
  expect(existsSync(backup)).toBe(false);
  const then = (next: string) =>
    openProject(folder.path(), { migrations: [...MIGRATIONS, (db) => db.exec(next)] });
  expect(() => then('DROP TABLE job; NONSENSE')).toThrow(/syntax/);
  using project = then('DROP TABLE job');
  expect(() => project.db.prepare('SELECT * FROM job')).toThrow(/no such table/);
  const before = new Sqlite(backup);
  expect(before.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
  expect(before.prepare('SELECT * FROM job').all()).toEqual([]);
  before.close();
});

test('a project from a newer Redfree is refused', () => {
  using folder = scratch();
  {
    using project = openProject(folder.path(), { create: true });
    project.db.pragma('user_version = 99');
  }
  expect(() => openProject(folder.path())).toThrow(/newer Redfree/);
});

test("a project is not made among someone's files, and a damaged one is named as such", () => {
  using folder = scratch({ 'photos/a.jpg': 'x', 'broken/project.sqlite': 'not a database'.repeat(99) });
  expect(() => openProject(folder.path('photos'), { create: true })).toThrow(/empty folder/);
  expect(() => openProject(folder.path('photos'))).toThrow(/not a Redfree project/);
  expect(() => openProject(folder.path('broken'))).toThrow(/cannot be opened: file is not a database/);
});

test('a second engine is told who holds the project, until that one is killed', async () => {
  using folder = scratch();
  openProject(folder.path('p'), { create: true })[Symbol.dispose]();
  await using holder = await serve(folder.path('home'), folder.path('p'));
  const refused = await redfree(['run', folder.path('p')]);
  expect(refused.status).toBe(1);
  expect(refused.stderr).toMatch(/open in Redfree \(process \d+/);
  await holder.kill();
  expect((await redfree(['run', folder.path('p')])).status).toBe(0);
});

test('grades are appended with their author, and cannot be rewritten', () => {
  using folder = scratch();
  using project = openProject(folder.path(), { create: true });
  const { db } = project;
  const { id } = addPhoto(
    db,
    { name: 'a' },
    { hash: 'h', format: 'jpg', displayable: true, width: 1, height: 1 },
  );
  const grader = "O'Neil'); DROP TABLE read; --";
  const verdicts = [0, 'ungradable', null] as const;
  for (const verdict of verdicts)
    addRead(db, id, { grader, stage: 'first', edemaRisk: null, verdict, modelVisible: true });
  expect(readsOf(db, id)).toMatchObject(verdicts.map((verdict) => ({ grader, verdict, modelVisible: true })));
  expect(() => db.exec('UPDATE read SET grader = 1')).toThrow(/append-only/);
});

test('a query is prepared once, and each use of it gives rows as it asks', () => {
  using folder = scratch();
  using project = openProject(folder.path(), { create: true });
  const query = () => project.db.prepare('SELECT 1 AS one');
  expect(query()).toBe(query());
  expect([query().pluck().get(), query().get(), query().raw().get(), query().get()]).toEqual([
    1,
    { one: 1 },
    [1],
    { one: 1 },
  ]);
});
