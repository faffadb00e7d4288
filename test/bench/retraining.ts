// Measures how much of what is lost on an unseen camera retraining wins back (docs/accuracy.md).
// Usage: node test/bench/retraining.ts FOLDER grade|lesions [OPTIONS OF TRAIN]
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { contentHash } from '../../electron/engine/formats/photo.ts';
import { hasSeen } from '../../electron/engine/networks/modelSet.ts';
import { redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';
import { filesUnder } from '../support/projects.ts';
import { bundled } from '../support/unseenCamera.ts';
import { throughOtherCamera } from './camera.ts';

const [folder, step, ...options] = process.argv.slice(2);

/** Copies a part of IDRiD with its labels, less the test photos that the bundled models have seen. */
async function photographAgain(part: string, keep: (name: string) => boolean, into: string) {
  const seen = hasSeen(bundled);
  for (const [n, name] of filesUnder(join(DATA, 'idrid', part))
    .filter(keep)
    .entries()) {
    const from = join(DATA, 'idrid', part, name);
    const to = join(into, part, name);
    const leaked = name.includes('Testing') && seen(contentHash(readFileSync(from)), ['grader', 'lesions']);
    if (leaked || existsSync(to)) continue;
    mkdirSync(dirname(to), { recursive: true });
    writeFileSync(to, name.endsWith('.jpg') ? await throughOtherCamera(from, n) : readFileSync(from));
  }
}

async function retrain(target: string, part: string, keep: (name: string) => boolean) {
  const photos = join(folder, `${target} photos`);
  const project = join(folder, target);
  await photographAgain(part, keep, photos);
  await redfreeJson('import', project, photos);
  if (target === 'grade') await redfreeJson('run', project);
  const started = Date.now();
  const result = await redfreeJson('train', project, '--target', target, ...options);
  console.log(JSON.stringify({ seconds: (Date.now() - started) / 1000, result }));
}

const everyThird = (name: string) =>
  !name.includes('Training Set') || Number(/\d+/.exec(basename(name))) % 3 === 0;
if (step === 'grade') await retrain('grade', 'B. Disease Grading', everyThird);
else await retrain('lesions', 'A. Segmentation', () => true);
