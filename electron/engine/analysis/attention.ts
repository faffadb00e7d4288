import type { Attention } from '../../../shared/causes.ts';
import { codesOf } from '../../../shared/words.ts';
import type { EdemaRisk, Grade } from '../../../shared/grading.ts';
import { LESIONS, type LesionClass } from '../../../shared/layers.ts';

/** Nine healthy eyes in ten get fewer confident marks than these, so lower counts are no contradiction. */
const SEVERAL = { dots: 6, larger: 6, exudates: 4 };

type Counts = Record<LesionClass, number>;

/** Where the grade, the edema risk and the masks cannot all be right. */
export function contradictions(
  grade: Grade,
  edemaRisk: EdemaRisk,
  counts: Counts,
  sure: Counts,
): Attention[] {
  const met = {
    lesionsButMild: grade < 2 && sure.HE + sure.EX + sure.SE >= SEVERAL.larger,
    dotsButNone: grade === 0 && sure.MA >= SEVERAL.dots,
    edemaButMild: grade < 2 && edemaRisk > 0,
    edemaButNoExudate: edemaRisk > 0 && counts.EX === 0,
    exudatesButNoEdema: edemaRisk === 0 && sure.EX >= SEVERAL.exudates,
    gradeButNoLesion: grade > 0 && LESIONS.every((kind) => counts[kind] === 0),
  };
  return codesOf(met).filter((code) => met[code]);
}
