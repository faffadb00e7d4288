// Teaches a project IDRiD's exudates under a new name from ten photos, and scores it on the test photos (docs/accuracy.md).
// Usage: node test/bench/ownLayer.ts FOLDER
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';

const [folder] = process.argv.slice(2);
const PART = join(DATA, 'idrid', 'A. Segmentation');

async function projectOf(set: string, count: number) {
  const project = join(folder, set);
  await redfreeJson('layers', project, '--add', 'Spots');
  const masks = join(PART, '2. All Segmentation Groundtruths', set, '3. Hard Exudates');
  for (const mask of readdirSync(masks).sort().slice(0, count)) {
    const photo = mask.replace('_EX.tif', '.jpg');
    cpSync(join(PART, '1. Original Images', set, photo), join(folder, set[0], photo));
    cpSync(join(masks, mask), join(folder, set[0], mask.replace('_EX', '_SPOTS')));
  }
  await redfreeJson('import', project, join(folder, set[0]));
  return project;
}

const project = await projectOf('a. Training Set', 10);
const started = Date.now();
const trained = await redfreeJson('train', project, '--target', 'layers', '--minutes', '8');
console.log(JSON.stringify({ minutes: (Date.now() - started) / 60_000, trained }));
const models = join(folder, 'models');
await redfreeJson('models', project, '--export', models);
console.log(
  JSON.stringify(await redfreeJson('evaluate', await projectOf('b. Testing Set', 27), '--models', models)),
);
