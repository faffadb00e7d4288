// Kills the engine or a worker at random moments of each kind of work, while a person grades and draws.
import Sqlite from 'better-sqlite3';
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { mkdirSync, readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { available } from '../../../scripts/tools.ts';
import { childrenOf, readCsv, redfreeJson } from '../../support/cli.ts';
import { servedEngine, until } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { flat, sample } from '../../support/pictures.ts';
import { trueGrade, unseenCamera } from '../../support/unseenCamera.ts';

const KILLS = Number(process.env.REDFREE_KILLS ?? 10);
const KINDS = ['import', 'analyse', 'editing', 'train', 'export'] as const;
const LABELLED = 60;
const BATCH = 8;

type Engine = Awaited<ReturnType<typeof servedEngine>>;

test.runIf(available(process.platform === 'linux', 'Linux', 'They find workers through /proc.'))(
  `after ${KILLS} kills no acknowledged edit is lost, every job has finished and the project is sound`,
  { timeout: KILLS * 60_000 },
  async () => {
    using folder = scratch();
    const random = randomLcg(0.42);
    const project = await unseenCamera(folder, 'p', LABELLED, 'dr_grade', trueGrade);
    for (const name of ['cards', 'exports']) mkdirSync(folder.path(name));
    // An engine that is started after a kill is granted nothing, as after a power cut.
    const start = (...allowed: string[]) =>
      servedEngine(
        folder.path('home'),
        project,
        ...allowed.flatMap((name) => ['--allow', folder.path(name)]),
      );
    const acknowledged = { strokes: [] as string[], grades: 0, photos: LABELLED, train: 0, export: 0 };
    const layer = { photoId: 1, layer: 'MA', role: 'annotator', annotator: 'A' } as const;
    const strokes = async ({ api }: Engine) =>
      (await api.annotation.history.query(layer)).map(({ uid }) => uid);

    async function edit(engine: Engine, stop: AbortSignal) {
      for (let base = (await strokes(engine)).length; !stop.aborted; base++) {
        const uid = crypto.randomUUID();
        const mask = [base % 3000, 3];
        const revisions = [{ uid, action: 'Brush', mask, touched: mask, threshold: null, approved: false }];
        const layers = [{ layer: 'MA' as const, origin: 'blank' as const, base, revisions }];
        const answer = await engine.api.annotation.save.mutate({
          ...layer,
          author: 'A',
          layers,
        });
        if (answer === 'saved') acknowledged.strokes.push(uid);
        await engine.api.project.grade.mutate({ photoId: 2, verdict: 2, modelVisible: false });
        acknowledged.grades++;
        await setTimeout(20 * random());
      }
    }

    async function begin({ api }: Engine, kind: (typeof KINDS)[number], round: number) {
      if (kind === 'train') await api.models.train.mutate({ target: 'grade', depth: 'quick', minutes: 1 });
      else if (kind === 'export') {
        mkdirSync(folder.path('exports', String(round)));
        await api.project.export.mutate({
          format: 'package',
          parent: folder.path('exports', String(round)),
          partial: false,
          photoIds: range(1, LABELLED + 1),
        });
      } else if (kind !== 'editing') {
        for (const n of range(BATCH)) {
          const picture =
            n === 2 && kind === 'analyse' ? sample(450 + round) : flat('#000', 900 + round, 900 + n);
          folder.write(`cards/${round}/${round}-${n}.png`, await picture.png().toBuffer());
        }
        await api.project.import.mutate([folder.path('cards', String(round))]);
        acknowledged.photos += BATCH;
      }
      if (kind === 'train' || kind === 'export') acknowledged[kind]++;
    }

    for (let round = 0, kills = 0; kills < KILLS; round++) {
      const kind = KINDS[round % KINDS.length];
      await using first = await start('cards', 'exports');
      await first.api.setGrader.mutate('A');
      const stop = new AbortController();
      const editing = edit(first, stop.signal).catch(() => undefined);
      await begin(first, kind, round);
      await until(async () => {
        const jobs = await first.jobs();
        return jobs.length === 0 || jobs.some((job) => job.kind === kind && job.done > 0);
      });
      await setTimeout(random() * (kind === 'train' || kind === 'analyse' ? 1500 : 200));
      const workers = childrenOf(first.pid);
      if (workers.length > 0 && random() < 0.35) {
        try {
          process.kill(workers[Math.floor(random() * workers.length)], 'SIGKILL');
          kills++;
        } catch {
          // It had just ended by itself.
        }
        await first.idle();
        stop.abort();
        await editing;
        continue;
      }
      await first.kill();
      kills++;
      await editing;
      await using second = await start();
      expect(new Set(acknowledged.strokes).difference(new Set(await strokes(second)))).toEqual(new Set());
      await second.idle();
    }

    expect(await redfreeJson('check', project)).toMatchObject({ ok: true, photos: acknowledged.photos });
    const db = new Sqlite(folder.path('p', 'project.sqlite'));
    const count = (rest: string) => db.prepare(`SELECT count(*) FROM ${rest}`).pluck().get();
    expect(acknowledged.strokes.length).toBeGreaterThan(KILLS);
    expect(count('mask_revision')).toBeGreaterThanOrEqual(acknowledged.strokes.length);
    expect(count("read WHERE grader = 'A'")).toBeGreaterThanOrEqual(acknowledged.grades);
    expect(db.prepare("SELECT * FROM job WHERE state != 'done'").all()).toEqual([]);
    expect([count('refused_file'), count('photo WHERE id NOT IN (SELECT photo_id FROM prediction)')]).toEqual(
      [0, 0],
    );
    expect(count('model_version')).toBeGreaterThanOrEqual(acknowledged.train);
    db.close();
    const exported = readdirSync(folder.path('exports')).map((round) => {
      const out = folder.path('exports', round, ...readdirSync(folder.path('exports', round)));
      return [readdirSync(out).length, readCsv(`${out}/package-names.csv`).length];
    });
    expect(exported).toEqual(range(acknowledged.export).map(() => [3, LABELLED]));
  },
);
