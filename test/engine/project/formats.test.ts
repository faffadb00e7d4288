// Each folder in formats/ is a project as a released Redfree stored it. They are never made again.
import { range } from 'd3-array';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkProject } from '../../../electron/engine/jobs/checkProject.ts';
import { MIGRATIONS } from '../../../electron/engine/project/migrations.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { describeAction } from '../../../shared/audit.ts';
import { startEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { everyPhoto, everyVisit } from '../../support/lists.ts';

const FORMATS = join(import.meta.dirname, 'formats');
const schemaOf = (path: string, create = false) => {
  using project = openProject(path, { create });
  return project.db.prepare('SELECT sql FROM sqlite_schema ORDER BY name').pluck().all();
};

const NUMBERED = readdirSync(FORMATS).filter((name) => /^\d+$/.test(name));

test('every format that has been replaced has a stored project', () => {
  expect(NUMBERED).toEqual(expect.arrayContaining(range(1, MIGRATIONS.length).map(String)));
});

test.each(NUMBERED)('a project of format %s opens whole', async (format) => {
  using folder = scratch();
  cpSync(join(FORMATS, format), folder.path('p'), { recursive: true });
  // A released migration that was edited would show here.
  expect(schemaOf(folder.path('p'))).toEqual(schemaOf(folder.path('new'), true));
  using engine = await startEngine(folder.path());
  const { api } = engine;
  const { project } = engine.workstation.open(folder.path('p'));
  expect(await checkProject({ project })).toEqual({ photos: 4, problems: [] });
  expect((await api.state.query()).project?.policy).toMatchObject({ secondRead: true });
  expect(await everyVisit(api)).toMatchObject([
    {
      identifier: 'P1',
      name: 'Test, Zoë',
      date: '2026-03-04',
      status: 'signed',
      outcome: { outcome: 'Urgent referral' },
    },
    { identifier: 'P2', status: 'second' },
    { identifier: null, status: 'first', photos: [{ name: 'eye.jpg' }] },
  ]);
  expect((await api.screening.visit.query(1)).signatures).toMatchObject(
    ['A', 'B', 'C'].map((grader) => ({ grader })),
  );
  expect((await api.screening.referrals.query()).rows).toMatchObject([{ patient: 'P1', due: '2026-03-18' }]);
  expect((await api.screening.intake.query('')).booked).toMatchObject([{ identifier: 'P3' }]);
  const trail = (await api.quality.auditTrail.query()).map(({ action }) => describeAction(action));
  expect(trail).toEqual(expect.arrayContaining(['Signed a first read', 'Arbitrated']));
  const eye = (await everyPhoto(api)).entries[3];
  expect(eye).toMatchObject({
    opinions: [
      { stage: 'imported', verdict: 0 },
      { author: 'A', verdict: 1 },
    ],
    prediction: { findings: { status: 'graded' } },
  });
  expect(await api.project.predictedLayers.query(eye.prediction?.id ?? 0)).toHaveLength(6);
  expect(await api.annotation.layers.query({ photoId: 4, author: 'A' })).toMatchObject({
    layers: [{ layer: 'MA', annotator: 'A', mask: [5, 2, 1, 2], approved: true, revisions: 2 }],
    ownFovea: { x: 240, y: 250 },
  });
});
