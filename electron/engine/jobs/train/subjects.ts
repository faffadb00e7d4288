import { isReferable } from '../../../../shared/grading.ts';
import type { Mask } from '../../../../shared/masks/mask.ts';
import type { GradeLabel } from '../../learning/gradeScores.ts';
import { diseasesToLearn, gradeToLearn, LAYERS_OF, masksToLearn } from '../../screening/trainingLabels.ts';
import type { Subject } from './material.ts';

const FOR_HEADS = { fewest: { training: 10, heldOut: 4 }, prefersBlind: true };

export const GRADE_LABELS: Subject<GradeLabel> = {
  labels: 'a final grade',
  labelOf: gradeToLearn,
  stratum: (truth) => String(isReferable(truth)),
  tasks: ['grade', 'grader'],
  ...FOR_HEADS,
};

export const DISEASE_LABELS: Subject<(boolean | null)[]> = {
  labels: 'labels for the other diseases',
  labelOf: diseasesToLearn,
  stratum: (present) => String(present.indexOf(true)),
  tasks: ['diseases', 'grader'],
  ...FOR_HEADS,
};

export function maskLabels(task: 'lesions' | 'vessels'): Subject<(Mask | null)[]> {
  return {
    labels: `approved masks of ${task}`,
    labelOf: (db, photo) => masksToLearn(db, photo, LAYERS_OF[task]),
    stratum: (masks) => String(masks.some((mask) => mask?.length)),
    tasks: [task],
    fewest: { training: 2, heldOut: 1 },
    prefersBlind: false,
  };
}
