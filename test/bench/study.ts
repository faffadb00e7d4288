// Takes three model-labelled sets of IDRiD's test photos from assignment to a data set (docs/study.md).
// Usage: node test/bench/study.ts FOLDER, and then python test/bench/study.py FOLDER
import { max, median, sum } from 'd3-array';
import { cpSync } from 'node:fs';
import { join, parse } from 'node:path';
import { assignPhotos, progressOf } from '../../electron/engine/annotation/assignments.ts';
import type { ConsensusSummary } from '../../electron/engine/jobs/makeConsensus.ts';
import { exportMask } from '../../electron/engine/project/exportedPictures.ts';
import { loadMap } from '../../electron/engine/project/observations.ts';
import { allPhotos } from '../../electron/engine/project/photos.ts';
import { shownPrediction } from '../../electron/engine/project/predictions.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { disputes } from '../../shared/annotation/review.ts';
import { IDRID_LAYERS } from '../../shared/layers.ts';
import { EMPTY } from '../../shared/masks/mask.ts';
import { proposedMask } from '../../shared/masks/proposal.ts';
import { redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';

const [folder] = process.argv.slice(2);
const path = join(folder, 'project');
const PART = join(DATA, 'idrid', 'A. Segmentation');
/** What each set adds to the model's thresholds. */
const SETS = Object.entries({
  'Model-labelled, keen': -0.15,
  'Model-labelled, usual': 0,
  'Model-labelled, strict': 0.15,
});
const spread = (counts: number[]) => ({
  all: sum(counts),
  median: median(counts),
  most: max(counts),
  over20: counts.filter((count) => count > 20).length,
});

await redfreeJson('import', path, join(PART, '1. Original Images', 'b. Testing Set'));
await redfreeJson('run', path);
cpSync(path, join(folder, 'published'), { recursive: true });
{
  using project = openProject(path);
  const { db } = project;
  assignPhotos(
    db,
    allPhotos(db),
    SETS.map(([name]) => name),
    { people: 3, percent: 100 },
  );
  const differences = [];
  for (const photo of allPhotos(db)) {
    let count = 0;
    for (const layer of IDRID_LAYERS) {
      const map = loadMap(db, shownPrediction(db, photo.id)?.id ?? 0, layer);
      const masks = SETS.map(([, by]) => proposedMask(map, photo, map.threshold + by));
      count += disputes(layer, masks[0], masks, EMPTY, photo).length;
      for (const [i, mask] of masks.entries())
        await exportMask(
          mask,
          photo,
          join(folder, 'sets', String(i), `${parse(photo.name).name}_${layer}.tif`),
        );
    }
    differences.push(count);
  }
  console.log('Places that differ', spread(differences));
}
for (const [i, [name]] of SETS.entries())
  await redfreeJson('import', path, join(folder, 'sets', String(i)), '--annotator', name);
{
  using project = openProject(path);
  console.log(
    'Finished',
    (await progressOf(project.db)).map(({ stages }) => stages.finished.count),
  );
}
for (const method of ['majority', 'staple']) {
  const started = Date.now();
  const { photos } = (await redfreeJson(
    'consensus',
    path,
    '--method',
    method,
    '--approve',
  )) as ConsensusSummary;
  console.log(method, {
    seconds: (Date.now() - started) / 1000,
    disputes: spread(photos.map((each) => each.disputes)),
    small: spread(photos.map((each) => each.small)),
  });
}
const exported = async (project: string, format: string) =>
  redfreeJson('export', project, '--format', format, '--out', join(folder, format));
for (const format of ['idrid', 'annotators'])
  console.log(format, ((await exported(path, format)) as { exported: number }).exported);

await redfreeJson(
  'import',
  join(folder, 'published'),
  ...['1. Original Images', '2. All Segmentation Groundtruths'].map((part) =>
    join(PART, part, 'b. Testing Set'),
  ),
);
await exported(join(folder, 'published'), 'measurements');
