// Puts a test split's figures into the bundled cards, in place of earlier ones for the same data.
// Usage: redfree evaluate PROJECT --json | node scripts/models/recordResults.ts "NAME OF THE DATA"
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Evaluation } from '../../electron/engine/jobs/evaluateProject.ts';
import { BUNDLED_MODELS } from '../../electron/engine/locations.ts';
import type { Card } from '../../electron/engine/networks/cards.ts';
import { readModelSet } from '../../electron/engine/networks/modelSet.ts';
import { writeCard } from '../../electron/engine/networks/parts.ts';
import { entriesByTask } from '../../shared/models.ts';

const data = process.argv[2];
const { model, groups } = (await json(process.stdin)) as Evaluation;
const { cards, version } = readModelSet(BUNDLED_MODELS);
if (model !== version) throw new Error('These figures are not from the bundled models.');
const figures = groups.find(({ group }) => group === 'independent')?.figures ?? [];
const rounded = (value: number): number => Number(value.toFixed(3));

for (const [task, card] of entriesByTask<Card>(cards)) {
  const fresh = figures
    .filter((figure) => figure.task === task)
    .map(({ name, photos, value, interval }) => ({
      name,
      data,
      photos,
      value: rounded(value),
      interval: interval && ([rounded(interval[0]), rounded(interval[1])] satisfies [number, number]),
    }));
  const results = [...card.results.filter((result) => result.data !== data), ...fresh];
  writeCard(join(BUNDLED_MODELS, task), { ...card, results });
}
