// Scores every row of a study in one way, so that methods can be ranked.
import { maxIndex, mean, range, sum } from 'd3-array';
import type { Interval } from '../../../shared/evaluation.ts';
import { METRICS, type Metric, type StudyRow } from '../../../shared/studies.ts';
import type { Answers } from '../learning/questions.ts';
import {
  areaUnderRoc,
  confusionOf,
  estimate,
  meanOf,
  quadraticKappa,
  rocCurve,
  type Scored,
  type Statistic,
} from '../learning/statistics.ts';
import type { Outcome } from './method.ts';

export interface Tested {
  patient: string;
  label: number;
  diseases: Answers;
}

/** How one photo fared: on the method's classes, and on each yes-or-no question that it has a label for. */
interface Case {
  patient: string;
  classes: [truth: number, called: number][];
  questions: ((Scored & { flagged: boolean }) | null)[];
}

/** Exact and two-sided, from the counts of cases that only the one or only the other got right. */
export function mcNemar(onlyOne: number, onlyOther: number): number {
  const all = onlyOne + onlyOther;
  let logChance = -all * Math.LN2;
  const tail = sum(range(Math.min(onlyOne, onlyOther) + 1), (k) =>
    Math.exp((logChance += k && Math.log((all - k + 1) / k))),
  );
  return Math.min(1, 2 * tail);
}

function casesOf(
  { chances, called: given, flagAt = [] }: Outcome,
  tested: readonly Tested[],
  classOf: readonly number[] | null,
): Case[] {
  return tested.map(({ patient, label, diseases }, i) => {
    if (classOf) {
      const called = given?.[i] ?? maxIndex(chances[i]);
      const question = {
        truth: label >= classOf[2],
        flagged: called >= classOf[2],
        chance: sum(chances[i].slice(classOf[2])),
      };
      return { patient, classes: [[label, called]], questions: [question] };
    }
    const questions = diseases.map((answer, d) =>
      answer === null
        ? null
        : { truth: answer === 1, chance: chances[i][d], flagged: chances[i][d] > flagAt[d] },
    );
    return {
      patient,
      questions,
      classes: questions.flatMap((each): Case['classes'] =>
        each ? [[Number(each.truth), Number(each.flagged)]] : [],
      ),
    };
  });
}

/** The first outcome is the one that the others are tested against. */
export function scoreOutcomes(
  outcomes: readonly Outcome[],
  tested: readonly Tested[],
  classOf: readonly number[] | null,
  questionNames: readonly string[],
): StudyRow[] {
  const confusion = (cases: readonly Case[]): number[][] =>
    confusionOf(
      classOf ? classOf[4] + 1 : 2,
      cases.flatMap(({ classes }) => classes),
    );
  const asked = (cases: readonly Case[], q: number): NonNullable<Case['questions'][number]>[] =>
    cases.flatMap(({ questions }) => questions[q] ?? []);
  const overQuestions =
    (of: Statistic<ReturnType<typeof asked>[number]>): Statistic<Case> =>
    (cases) =>
      mean(questionNames, (_, q) => of(asked(cases, q))) ?? null;
  const rightWhere = (present: boolean): Statistic<Case> =>
    overQuestions((some) =>
      meanOf(({ flagged }: { flagged: boolean }) => flagged === present)(
        some.filter(({ truth }) => truth === present),
      ),
    );
  const statistics: Record<Metric, Statistic<Case>> = {
    accuracy: (cases) =>
      meanOf(([truth, called]: [number, number]) => truth === called)(
        cases.flatMap(({ classes }) => classes),
      ),
    kappa: (cases) => quadraticKappa(confusion(cases)),
    sensitivity: rightWhere(true),
    specificity: rightWhere(false),
    auc: overQuestions(areaUnderRoc),
  };
  const all = outcomes.map((outcome) => casesOf(outcome, tested, classOf));
  const rights = all.map((cases) =>
    cases.flatMap(({ questions }) => questions.flatMap((each) => (each ? each.truth === each.flagged : []))),
  );

  return outcomes.map(({ name, note }, n) => {
    const estimates = METRICS.map((metric) => [metric, estimate(all[n], statistics[metric])] as const);
    const only = (a: number, b: number): number =>
      rights[a].filter((right, i) => right && !rights[b][i]).length;
    return {
      name,
      note: note ?? null,
      metrics: Object.fromEntries(estimates.map(([metric, each]) => [metric, each?.value ?? null])) as Record<
        Metric,
        number | null
      >,
      intervals: Object.fromEntries(
        estimates.map(([metric, each]) => [metric, each?.interval ?? null]),
      ) as Record<Metric, Interval | null>,
      mcNemar: n === 0 ? null : mcNemar(only(0, n), only(n, 0)),
      confusion: confusion(all[n]),
      questions: questionNames.map((name, q) => ({
        name,
        auc: areaUnderRoc(asked(all[n], q)),
        roc: rocCurve(asked(all[n], q)),
      })),
    };
  });
}
