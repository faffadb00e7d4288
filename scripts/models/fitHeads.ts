// The recipe's last step. It analyses the validation photos through the engine, adds their lesions to the grade's
// head, and keeps some of them as the reference set. Run it once, on what `recipe.heads` wrote.
// Usage: node scripts/models/fitHeads.ts CHECKPOINTS [MODELS]
import { mean, range, variance } from 'd3-array';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { graderCrop, observe } from '../../electron/engine/analysis/observe.ts';
import { decodePhoto } from '../../electron/engine/formats/photo.ts';
import { fitLogistic } from '../../electron/engine/learning/logistic.ts';
import { readsLesions, type Answers } from '../../electron/engine/learning/questions.ts';
import { writeReferenceSet, type ReferenceEye } from '../../electron/engine/learning/referenceSet.ts';
import { LESION_PENALTY } from '../../electron/engine/learning/refit.ts';
import { BUNDLED_MODELS } from '../../electron/engine/locations.ts';
import { encodedIn, measuresIn, withMeasures } from '../../electron/engine/networks/features.ts';
import { headBytes, logitOf } from '../../electron/engine/networks/heads.ts';
import { readModelSet } from '../../electron/engine/networks/modelSet.ts';
import { loadNetworks } from '../../electron/engine/networks/network.ts';
import { normalise } from '../../electron/engine/networks/normalise.ts';
import { writeCard } from '../../electron/engine/networks/parts.ts';
import { valuesOf } from '../../electron/engine/networks/values.ts';
import { frozenMaps, frozenChannels } from '../../electron/engine/networks/frozenLayers.ts';

/** What models/recipe/heads.py leaves for each photo. */
interface Validation {
  path: string;
  /** For the grade's head. */
  answers: Answers;
  reference: Pick<ReferenceEye, 'shows' | 'half'> | null;
}

interface Seen {
  maps: Float32Array;
  features: Float32Array;
}

const [work, folder = BUNDLED_MODELS] = process.argv.slice(2) as [string, string?];
const models = readModelSet(folder);
const networks = await loadNetworks(models);
const { inputs, rows } = models.heads.grade;

/** Kept under `work`, since a whole set takes minutes. */
async function see(path: string): Promise<Seen> {
  const cached = join(work, 'seen', hash('sha256', models.networks + path));
  if (existsSync(cached)) return deserialize(readFileSync(cached)) as Seen;
  const picture = await decodePhoto(readFileSync(path));
  const { observation } = await observe(picture, networks);
  const crop = await graderCrop(picture, networks, null);
  if (!crop || 'noRetina' in observation) throw new Error(`No retina in ${path}`);
  const maps = valuesOf(() => frozenMaps(networks.grader, normalise(crop, networks.grader.card.input)));
  mkdirSync(join(work, 'seen'), { recursive: true });
  writeFileSync(cached, serialize({ maps, features: observation.features } satisfies Seen));
  return { maps, features: observation.features };
}

const photos: (Validation & Seen)[] = [];
for (const photo of JSON.parse(readFileSync(join(work, 'validation.json'), 'utf8')) as Validation[])
  photos.push({ ...photo, ...(await see(photo.path)) });

/** The networks' part stays as it was calibrated, on cameras that they had not seen. */
function withLesions(row: Float32Array, question: number): Float32Array {
  const known = photos.filter(({ answers }) => answers[question] !== null);
  const of = (value: (photo: Validation & Seen) => number): Float32Array => Float32Array.from(known, value);
  const measures = range(inputs.lesions).map((j) => of(({ features }) => measuresIn(inputs, features)[j]));
  const centres = measures.map((values) => mean(values) ?? 0);
  const weights = fitLogistic(
    measures.map((values, j) => ({
      values: values.map((value) => value - centres[j]),
      penalty: LESION_PENALTY * ((variance(values) ?? 0) + 1e-3),
      prior: 0,
      least: 0,
    })),
    {
      offsets: of(({ features }) => logitOf(row, withMeasures(inputs, features))),
      targets: of(({ answers }) => answers[question] ?? 0),
      weights: of(() => 1),
    },
  );
  const fitted = withMeasures(inputs, row, weights);
  weights.forEach((weight, j) => (fitted[fitted.length - 1] -= weight * centres[j]));
  return fitted;
}

const weights = headBytes({
  rows: rows.map((row, q) => (readsLesions('grade', q) ? withLesions(row, q) : row)),
});
writeFileSync(join(models.folders.grade, 'weights.bin'), weights);
writeCard(models.folders.grade, { ...models.cards.grade, sha256: hash('sha256', weights) });

const eyes = photos.flatMap(({ reference, maps, features }) =>
  reference
    ? [
        {
          ...reference,
          maps,
          measures: [...measuresIn(inputs, features)],
          encoded: [...encodedIn(inputs, features)],
        },
      ]
    : [],
);
writeReferenceSet(models.folders.grader, eyes, frozenChannels(networks.grader));
