// Whether a project's labels contradict a model wholesale.
import { deviation, mean, sum } from 'd3-array';
import type { Contradiction } from '../../../shared/contradictions.ts';
import { isReferable, referableProbability, suggestGrade } from '../../../shared/grading.ts';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import { readAnswers } from '../analysis/judge.ts';
import { answersOf, type Head } from '../networks/heads.ts';
import type { GradeLabel } from './gradeScores.ts';
import { diseaseChances } from './questions.ts';

const FEWEST_PHOTOS = 20;
/** The share of differing labels that counts as widespread. Random labels would reach a half only some of the time. */
const WIDESPREAD = 0.4;
/** A z-score for the correlation. Random labels fall below it in one project out of 200. */
const CLEARLY_NEGATIVE = -2.58;

export interface Answered {
  label: number;
  /** The model's chance of disease. */
  chance: number;
  differs: boolean;
}

export interface LabelledFeatures<T> {
  truth: T;
  features: Float32Array;
}

/** Pearson's, and 0 where either side never varies. */
function correlation(photos: readonly Answered[]): number {
  const [labels, chances] = (['label', 'chance'] as const).map((side) => {
    const values = photos.map((photo) => photo[side]);
    const centre = mean(values) ?? 0;
    const spread = deviation(values) ?? 0;
    return values.map((value) => (spread > 0 ? (value - centre) / spread : 0));
  });
  return sum(labels, (label, i) => label * chances[i]) / (photos.length - 1);
}

/** An unfamiliar camera can make a model err on most photos, but does not make it rank them backwards. */
export function contradictionIn(about: Contradiction['about'], photos: readonly Answered[]): Contradiction[] {
  if (photos.length < FEWEST_PHOTOS) return [];
  const counts = { about, photos: photos.length, differing: photos.filter(({ differs }) => differs).length };
  // Fisher's transformation.
  if (correlation(photos) < Math.tanh(CLEARLY_NEGATIVE / Math.sqrt(photos.length - 3)))
    return [{ ...counts, kind: 'reversed' }];
  return counts.differing >= WIDESPREAD * photos.length ? [{ ...counts, kind: 'widespread' }] : [];
}

/** A grade differs if it is on the other side of referral, or two grades out. */
export function gradeContradictions(
  head: Head,
  photos: readonly LabelledFeatures<GradeLabel>[],
): Contradiction[] {
  return contradictionIn(
    'grade',
    photos.map(({ truth, features }) => {
      const { probabilities } = readAnswers(answersOf(head, features));
      const grade = suggestGrade(probabilities, head.thresholds.referable);
      return {
        label: truth.grade,
        chance: referableProbability(probabilities),
        differs: isReferable(truth) !== grade >= 2 || Math.abs(truth.grade - grade) >= 2,
      };
    }),
  );
}

export function diseaseContradictions(
  head: Head,
  photos: readonly LabelledFeatures<(boolean | null)[]>[],
): Contradiction[] {
  const chances = photos.map(({ features }) => diseaseChances(head, features));
  return DISEASE_KEYS.flatMap((disease, d) =>
    contradictionIn(
      disease,
      photos.flatMap(({ truth: { [d]: present } }, i) => {
        const chance = chances[i][d];
        // A disabled flag cannot disagree with a label, but its chance still ranks the photos.
        const differs = head.effects[disease] !== 'none' && chance >= head.thresholds[disease] !== present;
        return present === null ? [] : [{ label: Number(present), chance, differs }];
      }),
    ),
  );
}
