import { FACTS, type Column } from '../../shared/columns.ts';
import { GRADE_NAMES } from '../../shared/grading.ts';
import type { Verdict } from '../../shared/reads.ts';
import type { Answers } from '../engine/client.ts';
import { longDate } from '../project/wording.ts';

type Preview = Answers['tables']['preview'];
export type Reading = NonNullable<Preview['reading']>;
export type Labels = NonNullable<Preview['understood'][number]>;

export const verdictName = (verdict: Verdict): string =>
  verdict === 'ungradable' ? 'Ungradable' : `${verdict}, ${GRADE_NAMES[verdict]}`;

/** A cell as Redfree will store it, or as it is written if it will not be stored. */
export function asUnderstood(cell: string, column: Column | null, labels: Labels | null): string {
  if (!column || !labels) return cell;
  const fact = FACTS.find((each) => each === column);
  const holds = fact && labels.facts?.[fact];
  if (holds !== undefined) return holds ? 'Yes' : 'No';
  const understood: Partial<Record<Column, string>> = {
    birth_date: longDate(labels.patient?.birthDate),
    date: longDate(labels.date),
    time: labels.time,
    eye: labels.eye,
    dr_grade: labels.grade && verdictName(labels.grade.verdict),
    split: labels.split,
  };
  return understood[column] ?? cell;
}
