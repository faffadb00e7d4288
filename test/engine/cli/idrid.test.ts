import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import type { Evaluation } from '../../../electron/engine/jobs/evaluateProject.ts';
import { redfreeJson } from '../../support/cli.ts';
import { DATA, hasData, scratch } from '../../support/files.ts';
import { filesUnder } from '../../support/projects.ts';

// One photo for each of IDRiD's traps: no HE file, a mask as published, and an RGBA mask. REDFREE_FULL=1 takes all 81.
const FULL = process.env.REDFREE_FULL === '1';
const CHOSEN = FULL ? /IDRiD_/ : /IDRiD_(43|55|81)/;

/** Decoded here, and not by the code under test. IDRiD's masks are red and Redfree's are white. */
const marked = (path: string) =>
  sharp(path).toColourspace('srgb').extractChannel(0).threshold(1).raw().toBuffer();

test.runIf(hasData())(
  "IDRiD's masks survive import, analysis, a move and export, and the model's lie on the lesions",
  { timeout: FULL ? 3_600_000 : undefined },
  async () => {
    using folder = scratch();
    const published = join(DATA, 'idrid', 'A. Segmentation');
    const names = filesUnder(published).filter((name) => CHOSEN.test(name));
    for (const name of names)
      folder.write(join('in', 'A. Segmentation', name), readFileSync(join(published, name)));
    for (const name of filesUnder(published))
      mkdirSync(folder.path('in', 'A. Segmentation', dirname(name)), { recursive: true });

    expect(await redfreeJson('import', folder.path('p'), folder.path('in'))).toMatchObject({ refused: [] });
    expect(await redfreeJson('run', folder.path('p'))).toMatchObject({ failed: [] });
    rmSync(folder.path('in'), { recursive: true });
    renameSync(folder.path('p'), folder.path('moved'));
    expect(
      await redfreeJson('export', folder.path('moved'), '--format', 'idrid', '--out', folder.path('out')),
    ).toMatchObject({ leftOut: [] });

    const exported = folder.path('out', 'A. Segmentation');
    expect(filesUnder(exported)).toEqual(names);
    expect(names.filter((name) => name.endsWith('.tif'))).toHaveLength(FULL ? 363 : 12);
    for (const name of names) {
      const [before, after] = await Promise.all(
        [published, exported].map(async (root) =>
          (name.endsWith('.tif') ? marked : readFileSync)(join(root, name)),
        ),
      );
      expect(before.equals(after), name).toBe(true);
      if (name.endsWith('81_EX.tif')) expect(after.filter(Boolean)).toHaveLength(312_918);
    }

    const { groups } = (await redfreeJson('evaluate', folder.path('moved'))) as Evaluation;
    const [figure, seen] = groups.map(
      ({ figures }) =>
        (name: string) =>
          figures.find((each) => each.name === name),
    );
    expect(groups.map(({ group }) => group)).toEqual(['independent', 'trained_on']);
    expect([figure, seen].map((of) => of('Optic disc, Dice')?.photos)).toEqual(FULL ? [27, 54] : [2, 1]);
    // Floors that only a broken model or a misplaced mask falls below.
    expect(figure('Lesions, mean AUPR')?.value).toBeGreaterThan(0.45);
    expect(figure('Optic disc, Dice')?.value).toBeGreaterThan(0.9);
  },
);
