import { showsRetina, type Findings } from '../../../shared/findings.ts';
import { GRADES, isReferable, referralReason, type EdemaRisk, type Grade } from '../../../shared/grading.ts';
import { confusionOf, meanOf, quadraticKappa, type Scored, type Statistic } from './statistics.ts';

export interface GradeLabel {
  grade: Grade;
  edemaRisk: EdemaRisk | null;
}

export interface GradeCase {
  truth: GradeLabel;
  findings: Findings;
}

/**
 * An ungradable photo is referred, so it counts as grade 2, the lowest referable: refusing hard photos must not raise a
 * model's score. A retina that was not recognised as one counts as missed.
 */
export function gradeCalled(findings: Findings): Grade {
  return findings.status === 'graded' ? findings.grade : findings.status === 'ungradable' ? 2 : 0;
}

export const isReferred = ({ findings }: Pick<GradeCase, 'findings'>): boolean =>
  Boolean(referralReason(findings));

export function asReferral({ truth, findings }: GradeCase): Scored {
  const chance = findings.status === 'graded' ? findings.referableProbability : Number(showsRetina(findings));
  return { truth: isReferable(truth), chance };
}

/** A row for each true grade, a column for each of the model's. */
export function gradeConfusion(cases: readonly GradeCase[]): number[][] {
  return confusionOf(
    GRADES.length,
    cases.map(({ truth, findings }) => [truth.grade, gradeCalled(findings)]),
  );
}

export const kappa: Statistic<GradeCase> = (cases) => quadraticKappa(gradeConfusion(cases));

export const sensitivity: Statistic<GradeCase> = (cases) =>
  meanOf(isReferred)(cases.filter(({ truth }) => isReferable(truth)));

export const specificity: Statistic<GradeCase> = (cases) =>
  meanOf((each: GradeCase) => !isReferred(each))(cases.filter(({ truth }) => !isReferable(truth)));
