// Runs the published methods on the public data (docs/methods.md), and leaves each result in FOLDER.
// Usage: node test/bench/methods.ts FOLDER METHOD [pooled] [OPTIONS OF COMPARE]
import { stringify } from 'csv-stringify/sync';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCsv, redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';

const [folder, method, ...options] = process.argv.slice(2);

async function idrid(project: string) {
  await redfreeJson('import', project, join(DATA, 'idrid', 'B. Disease Grading'));
}

async function pooled(project: string) {
  await idrid(project);
  await redfreeJson('import', project, join(DATA, 'deepdrid'));
}

/** 2,000 photos, drawn by patient from each of the set's own splits. */
async function odir(project: string) {
  const all = readCsv(join(DATA, 'odir', 'labels.csv'));
  const photos = join(folder, 'odir photos');
  const rows = Object.entries({ train: 1400, test: 600 }).flatMap(([split, count]) => {
    const patients = Map.groupBy(
      all.filter((row) => row.split === split),
      (row) => row.patient_id,
    );
    return shuffler(randomLcg(0.5))([...patients.values()])
      .flat()
      .slice(0, count);
  });
  for (const { file } of rows) cpSync(join(DATA, 'odir', file), join(photos, file));
  writeFileSync(join(photos, 'labels.csv'), stringify(rows, { header: true }));
  await redfreeJson('import', project, photos);
}

const prepare = method === 'grml' ? odir : options[0] === 'pooled' ? pooled : idrid;
const project = join(folder, prepare.name);
if (!existsSync(project)) await prepare(project);
const started = Date.now();
const flags = options.filter((option) => option !== 'pooled');
const result = await redfreeJson('compare', project, '--method', method, ...flags);
const minutes = (Date.now() - started) / 60_000;
writeFileSync(join(folder, `${[method, ...options].join(' ')}.json`), JSON.stringify({ minutes, result }));
