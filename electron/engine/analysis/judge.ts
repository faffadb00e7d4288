// From what the networks saw to what is reported.
import type { Findings, Grading, RetinaFindings } from '../../../shared/findings.ts';
import { gradeChances, referableProbability, suggestGrade, type EdemaRisk } from '../../../shared/grading.ts';
import { answersOf, flagLevels, namedAnswers } from '../networks/heads.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { contradictions } from './attention.ts';
import type { Observation } from './observe.ts';
import { isPlainlyReferable, whyUngradable } from './quality.ts';

/** Exudate at the macula is at least moderate retinopathy, so a referral for edema always comes with grade 2 or worse. */
export function readAnswers([mild, moderate, severe, proliferative, exudate, macular]: readonly number[]): {
  probabilities: number[];
  edemaRisk: EdemaRisk;
} {
  return {
    probabilities: gradeChances([mild, Math.max(moderate, macular), severe, proliferative]),
    edemaRisk: macular >= 0.5 ? 2 : exudate >= 0.5 ? 1 : 0,
  };
}

export function judge(observation: Observation, heads: ModelSet['heads']): Findings {
  if ('noRetina' in observation) return { status: 'not_retina', reason: observation.noRetina };
  const { view, sure, features, dust, ...seen } = observation;
  const { probabilities, edemaRisk } = readAnswers(answersOf(heads.grade, features));
  const { classes, effects } = heads.diseases;
  const levels = flagLevels(heads.diseases);
  const diseases = namedAnswers(heads.diseases, features);
  const suspected = classes.filter((name) => diseases[name] >= levels[name]);
  const retina: RetinaFindings = {
    ...seen,
    referableProbability: referableProbability(probabilities),
    diseases,
    suspected,
    serious: suspected.filter((name) => effects[name] === 'refers'),
    maculaUnseen: !view.macula,
    ...(dust && { dust: { profile: dust.profile, spots: dust.spots.length } }),
  };
  const plain = isPlainlyReferable(retina.referableProbability, sure.HE + sure.EX + sure.SE);
  const cloudy = suspected.some((name) => effects[name] === 'ungradable');
  const reason = whyUngradable({ ...view, clear: view.clear && !cloudy }, plain);
  if (reason) return { status: 'ungradable', reason, ...retina };

  const threshold = heads.grade.thresholds.referable;
  const grade = suggestGrade(probabilities, threshold);
  const attention = contradictions(grade, edemaRisk, seen.counts, sure);
  const grading: Grading = { grade, edemaRisk, probabilities, threshold, attention };
  if (!view.macula && !plain)
    return { status: 'ungradable', reason: 'noMacula', withPartner: grading, ...retina };
  if (!view.macula && edemaRisk < 2) attention.push('maculaUnseen');
  return { status: 'graded', ...grading, ...retina };
}
