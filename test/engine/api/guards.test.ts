import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, test } from 'vitest';
import { appRouter } from '../../../electron/engine/api/router.ts';
import { startEngine, tokenOf } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { blank } from '../../support/pictures.ts';
import { everyPhoto } from '../../support/lists.ts';
import { addJob } from '../../../electron/engine/project/jobRecords.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { addPhoto } from '../../../electron/engine/project/photos.ts';

const folder = scratch({
  'home/card/1.png': await blank(1),
  'private/2.png': await blank(2),
  'home-2/3.png': '',
});
symlinkSync(folder.path('private'), folder.path('home/card/link'));
const engine = await startEngine(folder.path('home'));
const { api } = engine;
await api.createProject.mutate({ parent: folder.path('home'), name: 'p' });
await api.project.import.mutate([folder.path('home/card')]);
await api.setGrader.mutate('A');
await engine.idle();
afterAll(() => {
  engine.server.close();
  folder[Symbol.dispose]();
});

// Through node:http, since fetch will not send another Host.
async function send(method: string, path: string, headers: Record<string, string>) {
  const sent = request(engine.origin, { method, path, headers }).end();
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const upload = `/api/uploads/${crypto.randomUUID()}`;
const routes = [
  ...Object.keys(appRouter._def.procedures).flatMap((name) =>
    ['GET', 'POST'].map((method) => [method, `/api/${name}`]),
  ),
  ['GET', '/api/photos/1/colour'],
  ['GET', '/api/photos/1/thumbnail'],
  ['GET', '/api/predictions/1/MA'],
  ['PUT', `${upload}/a.png`],
];

describe('every route gives nothing', () => {
  const own = engine.headers();
  test.each([
    ['without the secret', { 'x-project': own['x-project'] }, 401],
    ['with a wrong secret', { ...own, authorization: `Bearer ${'x'.repeat(43)}` }, 401],
    [
      'with an unused token in place of the secret',
      { ...own, authorization: `Bearer ${tokenOf(engine.server.invite())}` },
      401,
    ],
    ['to another origin', { ...own, origin: 'https://example.org' }, 403],
    ['to another port of this machine', { ...own, origin: 'http://127.0.0.1:1' }, 403],
    ['to a sandboxed page', { ...own, origin: 'null' }, 403],
    [
      "to another site's image tag",
      { ...own, 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' },
      403,
    ],
    ['under another Host', { ...own, host: `example.org:${new URL(engine.origin).port}` }, 403],
  ])('%s', async (_, headers, status) => {
    for (const [method, path] of routes)
      expect(await send(method, path, headers), path).toMatchObject({ status, body: '' });
  });
});

test('with the secret, a photo is served and not cached', async () => {
  const { status, headers } = await send('GET', '/api/photos/1/colour', engine.headers());
  expect([status, headers['cache-control']]).toEqual([200, 'no-store']);
});

test('the page has a strict policy, and only its own files are public', async () => {
  const { headers, body } = await send('GET', '/', {});
  expect(body).toContain('<title>Redfree</title>');
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'(?!.*unsafe)/);
  for (const path of ['/../../package.json', '/%2e%2e/engine/cli.js'])
    expect((await send('GET', path, {})).status).toBe(404);
});

test('a token works once', async () => {
  const authorization = `Bearer ${tokenOf(engine.server.invite())}`;
  expect((await send('POST', '/api/session', { authorization })).status).toBe(200);
  expect(await send('POST', '/api/session', { authorization })).toMatchObject({ status: 401, body: '' });
});

test('folders that were not granted stay shut, by any route', async () => {
  for (const path of [
    folder.path('private'),
    `${folder.path('home')}/../private`,
    folder.path('home/card/link'),
    folder.path('home-2'),
  ]) {
    await expect(api.browse.query(path)).rejects.toThrow(/not been given access/);
    await expect(api.project.import.mutate([path])).rejects.toThrow(/not been given access/);
    for (const call of [
      () => api.openProject.mutate(path),
      () => api.project.export.mutate({ format: 'grades', parent: path, partial: false }),
      () => api.project.backUp.mutate(path),
      () => api.models.export.mutate({ version: null, parent: path }),
      () => api.models.import.mutate(path),
      () => api.methods.export.mutate({ method: 'wang', parent: path }),
      () => api.screening.watch.mutate(path),
    ])
      await expect(call()).rejects.toThrow(/not been given access/);
    await expect(api.createProject.mutate({ parent: path, name: 'x' })).rejects.toThrow(
      /not been given access/,
    );
  }
  await expect(api.createProject.mutate({ parent: folder.path('home'), name: '../x' })).rejects.toThrow(
    /name cannot/,
  );
  expect(existsSync(folder.path('x'))).toBe(false);
  expect(await everyPhoto(api)).toMatchObject({
    entries: [{ name: '1.png' }],
    refused: [{ name: 'link' }],
  });
});

test('an upload cannot leave its folder or pass the limit', async () => {
  const escape = encodeURIComponent('../../../../../private/new.png');
  expect((await send('PUT', `${upload}/${escape}`, engine.headers())).status).toBe(400);
  expect(readdirSync(folder.path('private'))).toEqual(['2.png']);
  const huge = { ...engine.headers(), 'content-length': '500000001', connection: 'close' };
  expect((await send('PUT', `${upload}/huge.png`, huge)).body).toMatch(/500 MB/);
});

test('a window left on another project cannot reach this one', async () => {
  for (const path of ['/api/project.worklist', '/api/photos/1/colour']) {
    expect((await send('GET', path, { ...engine.headers(), 'x-project': 'earlier' })).body).toMatch(
      /has been closed/,
    );
  }
});

test('a project from elsewhere cannot name places to read or write', async () => {
  {
    using foreign = openProject(folder.path('home/foreign'), { create: true });
    addJob(foreign.db, { kind: 'import', paths: [folder.path('private')] });
    addJob(foreign.db, { kind: 'export', format: 'grades', out: folder.path('private/export') });
    addJob(foreign.db, { kind: 'backup', out: folder.path('private/backup') });
  }
  await api.openProject.mutate(folder.path('home/foreign'));
  await engine.idle();
  expect([(await everyPhoto(api)).entries, readdirSync(folder.path('private'))]).toEqual([[], ['2.png']]);

  const { db } = engine.workstation.projectFor(engine.headers()['x-project']).project;
  addPhoto(
    db,
    { name: 'a' },
    { hash: '../../../private/2', format: 'png', displayable: false, width: 1, height: 1 },
  );
  expect(await send('GET', '/api/photos/1/colour', engine.headers())).toMatchObject({ status: 400 });
});
