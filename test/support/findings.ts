import type { Findings, Grading, RetinaFindings } from '../../shared/findings.ts';
import type { Grade } from '../../shared/grading.ts';

const clean: RetinaFindings = {
  referableProbability: 0,
  counts: { MA: 0, HE: 0, EX: 0, SE: 0 },
  disc: null,
  fovea: null,
  eye: null,
  quality: 0.5,
  diseases: { glaucoma: 0, amd: 0, myopia: 0 },
  suspected: [],
};

export function graded(grade: Grade, chance = 0.5, rest: Partial<Grading & RetinaFindings> = {}): Findings {
  const grading = { grade, edemaRisk: 0 as const, probabilities: [], threshold: 0.3, attention: [] };
  return { status: 'graded', ...clean, ...grading, referableProbability: chance, ...rest };
}

export const ungradable: Findings = { status: 'ungradable', reason: 'unclear', ...clean };
export const notRetina: Findings = { status: 'not_retina', reason: 'notRetina' };
