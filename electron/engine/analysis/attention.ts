import type { EdemaRisk, Grade } from '../../../shared/grading.ts';
import { LESIONS, type LesionClass } from '../../../shared/layers.ts';

/** Nine healthy eyes in ten get fewer sure marks than these, so fewer contradict nothing. */
const SEVERAL = { dots: 6, larger: 6, exudates: 4 };

type Counts = Record<LesionClass, number>;

/** Where the grade, the edema risk and the masks cannot all be right. */
export function contradictions(grade: Grade, edemaRisk: EdemaRisk, counts: Counts, sure: Counts): string[] {
  const checks: [boolean, string][] = [
    [
      grade < 2 && sure.HE + sure.EX + sure.SE >= SEVERAL.larger,
      'Haemorrhages or exudates are marked, but the grade is below moderate.',
    ],
    [grade === 0 && sure.MA >= SEVERAL.dots, 'Microaneurysms are marked, but the grade is 0.'],
    [grade < 2 && edemaRisk > 0, 'The edema risk means hard exudates, but the grade is below moderate.'],
    [edemaRisk > 0 && counts.EX === 0, 'The edema risk means hard exudates, but none is marked.'],
    [edemaRisk === 0 && sure.EX >= SEVERAL.exudates, 'Hard exudates are marked, but the edema risk is 0.'],
    [
      grade > 0 && LESIONS.every((kind) => counts[kind] === 0),
      'The grade means lesions, but none is marked.',
    ],
  ];
  return checks.filter(([met]) => met).map(([, words]) => words);
}
