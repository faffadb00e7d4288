// From what the networks saw to what is reported.
import type { Findings, RetinaFindings } from '../../../shared/findings.ts';
import { gradeChances, referableProbability, suggestGrade, type EdemaRisk } from '../../../shared/grading.ts';
import { byKey } from '../../../shared/layers.ts';
import { DISEASE_KEYS, type Disease } from '../../../shared/screening/eye.ts';
import { answersOf, type Head } from '../networks/heads.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { contradictions } from './attention.ts';
import type { Observation } from './observe.ts';
import { whyUngradable } from './quality.ts';

export function diseaseChances(head: Head, features: Float32Array): Record<Disease, number> {
  const answers = answersOf(head, features);
  return byKey(DISEASE_KEYS, (disease) => answers[DISEASE_KEYS.indexOf(disease)]);
}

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
  const { view, sure, features, ...seen } = observation;
  const { probabilities, edemaRisk } = readAnswers(answersOf(heads.grade, features));
  const diseases = diseaseChances(heads.diseases, features);
  const retina: RetinaFindings = {
    ...seen,
    referableProbability: referableProbability(probabilities),
    diseases,
    suspected: DISEASE_KEYS.filter((disease) => diseases[disease] >= heads.diseases.thresholds[disease]),
  };
  const reason = whyUngradable(view, retina.referableProbability, sure.HE + sure.EX + sure.SE);
  if (reason) return { status: 'ungradable', reason, ...retina };
  const threshold = heads.grade.thresholds.referable;
  const grade = suggestGrade(probabilities, threshold);
  const attention = contradictions(grade, edemaRisk, seen.counts, sure);
  return { status: 'graded', grade, edemaRisk, probabilities, threshold, attention, ...retina };
}
