import { spawnSync } from 'node:child_process';
import { range } from 'd3-array';
import { renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { layerHeads } from '../../../electron/engine/project/layers.ts';
import { loadMap } from '../../../electron/engine/project/observations.ts';
import { allPhotos } from '../../../electron/engine/project/photos.ts';
import { shownPrediction } from '../../../electron/engine/project/predictions.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { readsOf } from '../../../electron/engine/project/reads.ts';
import { available, onPath } from '../../../scripts/tools.ts';
import { readCsv, redfree, REDFREE, redfreeJson } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { blank, sample } from '../../support/pictures.ts';
import { filesUnder } from '../../support/projects.ts';

test.runIf(available(onPath('parallel'), 'GNU parallel', 'On Debian: apt-get install parallel'))(
  'shards under GNU parallel cover a folder once, and a project takes their results as predictions',
  async () => {
    using folder = scratch({ 'in/day 1/eye.jpg': await sample().jpeg().toBuffer() });
    for (const n of range(7)) folder.write(`in/${n}.png`, await blank(n));
    const analyze = [
      'analyze',
      folder.path('in'),
      '--masks',
      '--shard',
      '{}/2',
      '--out',
      folder.path('out', '{}'),
    ];
    const env = { ...process.env, PARALLEL_HOME: folder.path() };
    expect(spawnSync('parallel', ['--quote', ...REDFREE, ...analyze, ':::', '1', '2'], { env }).status).toBe(
      0,
    );
    const tables = ['1', '2'].map((n) => readCsv(folder.path('out', n, 'results.csv')));
    expect(
      tables
        .flat()
        .map(({ file }) => file)
        .sort(),
    ).toEqual(filesUnder(folder.path('in')));
    expect(Math.min(...tables.map(({ length }) => length))).toBeGreaterThan(0);

    expect(await redfreeJson('import', folder.path('p'), folder.path('out'))).toMatchObject({
      added: 8,
      results: 8,
      refused: [],
    });
    expect(await redfreeJson('run', folder.path('p'))).toMatchObject({ analysed: 0 });
    {
      using project = openProject(folder.path('p'));
      const { db } = project;
      const id = allPhotos(db).find(({ name }) => name === 'day 1/eye.jpg')?.id ?? 0;
      const prediction = shownPrediction(db, id);
      const row = tables.flat().find(({ status }) => status === 'graded');
      expect(prediction).toMatchObject({
        model: row?.model,
        findings: { referableProbability: expect.closeTo(Number(row?.referable_probability), 3) as number },
      });
      expect(loadMap(db, prediction?.id ?? 0, 'VS').values).toContain(255);
      // A model's answers must never pass for people's.
      expect([readsOf(db, id), layerHeads(db, id)]).toEqual([[], []]);
    }

    renameSync(folder.path('in'), folder.path('moved'));
    const entry = filesUnder(folder.path('out')).find((name) => name.endsWith('.analysis.json')) ?? '';
    writeFileSync(folder.path('out', entry), '{"name":');
    expect(await redfreeJson('import', folder.path('q'), folder.path('out'))).toMatchObject({
      added: 0,
      refused: { length: 8 },
    });
    expect(
      await redfreeJson('import', folder.path('q'), folder.path('out'), folder.path('moved')),
    ).toMatchObject({
      added: 8,
      results: 7,
      refused: [{ reason: 'This result is damaged or cut short.' }],
    });

    const into = (shard: string) =>
      redfree(['analyze', folder.path('moved'), '--out', folder.path('out', '1'), '--shard', shard]);
    expect((await into('2/2')).stderr).toMatch(/another shard/);
    for (const wrong of ['0/2', '3/2', 'half']) expect((await into(wrong)).status).toBe(2);
  },
);
