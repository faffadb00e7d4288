import { isReferable } from '../../../../shared/grading.ts';
import type { Layer } from '../../../../shared/layers.ts';
import type { Mask } from '../../../../shared/masks/mask.ts';
import type { MaskTarget } from '../../../../shared/training.ts';
import { diseasesLacking, gradesLacking } from '../../learning/comparison.ts';
import type { GradeLabel } from '../../learning/gradeScores.ts';
import { diseaseAnswers } from '../../learning/questions.ts';
import { diseasesToLearn, gradeToLearn, masksToLearn } from '../../screening/trainingLabels.ts';
import type { Subject } from './material.ts';

const FOR_HEADS = { fewest: { training: 10, heldOut: 4 } };

export const GRADE_LABELS: Subject<GradeLabel> = {
  labels: 'a final grade',
  works: ['grade'],
  labelOf: gradeToLearn,
  suffice: (blind) => gradesLacking(blind).length === 0,
  stratum: (truth) => String(isReferable(truth)),
  tasks: ['grade', 'grader'],
  ...FOR_HEADS,
};

export const DISEASE_LABELS: Subject<(boolean | null)[]> = {
  labels: 'labels for the other diseases',
  works: ['diseases'],
  labelOf: diseasesToLearn,
  suffice: (blind) => diseasesLacking(blind.map(diseaseAnswers)).length === 0,
  stratum: (present) => String(present.indexOf(true)),
  tasks: ['diseases', 'grader'],
  ...FOR_HEADS,
};

export function maskLabels(task: MaskTarget, layers: readonly Layer[]): Subject<(Mask | null)[]> {
  return {
    labels: `approved masks of ${task === 'layers' ? "the project's own layers" : task}`,
    works: layers,
    labelOf: (db, photo) => masksToLearn(db, photo, layers),
    stratum: (masks) => String(masks.some((mask) => mask?.length)),
    tasks: [task],
    fewest: { training: 2, heldOut: 1 },
    // Nearly all masks begin from the proposal, so every one is scored.
    suffice: () => false,
  };
}
