import { GRADES, type Grade } from '../../../shared/grading.ts';
import { EYES, gradeEye, type Eye } from '../../../shared/screening/eye.ts';
import { modelOpinion } from '../../../shared/screening/fields.ts';
import type { Signature } from '../../../shared/screening/workflow.ts';
import { quadraticKappa } from '../learning/statistics.ts';
import type { Visit } from '../project/visits.ts';

export interface Agreement {
  rows: string;
  columns: string;
  eyes: number;
  kappa: number | null;
  confusion: number[][];
}

export interface Dashboard {
  signed: number;
  referred: number;
  /** Photographed eyes of signed visits, by final grade. */
  grades: number[];
  ungradable: number;
  agreements: Agreement[];
}

/** Only signed visits count, so that nothing here gives away a read that is still blind. */
export function dashboard(visits: readonly Visit[]): Dashboard {
  const signed = visits.flatMap(({ fields, standing: { final, round } }) =>
    final ? [{ fields, final, round }] : [],
  );
  const gradeBy = ({ read }: Signature, eye: Eye): Grade | null => gradeEye(read.eyes[eye]).grade;
  const finals = signed.flatMap(({ final }) =>
    EYES.filter((eye) => final.read.eyes[eye].view !== 'missing').map((eye) => gradeBy(final, eye)),
  );

  const pairs = new Map<string, Omit<Agreement, 'eyes' | 'kappa'>>();
  function tally(rows: string, columns: string, a: Grade | null, b: Grade | null): void {
    if (a === null || b === null) return;
    const key = JSON.stringify([rows, columns]);
    const pair = pairs.get(key) ?? { rows, columns, confusion: GRADES.map(() => GRADES.map(() => 0)) };
    pairs.set(key, pair);
    pair.confusion[a][b]++;
  }
  for (const { fields, round } of signed) {
    // An arbitrator saw both reads, so theirs is no independent opinion.
    const readers = round.slice(0, 2).sort((a, b) => a.grader.localeCompare(b.grader));
    for (const eye of EYES) {
      const model = modelOpinion(fields.filter((field) => field.eye === eye));
      if (readers.length === 2)
        tally(readers[0].grader, readers[1].grader, gradeBy(readers[0], eye), gradeBy(readers[1], eye));
      for (const reader of readers)
        tally(
          reader.grader,
          `the model (${reader.modelVisible ? 'in view' : 'hidden'})`,
          gradeBy(reader, eye),
          model.grade,
        );
    }
  }
  return {
    signed: signed.length,
    referred: signed.filter(({ final }) => final.outcome.finding !== 'routine').length,
    grades: GRADES.map((grade) => finals.filter((final) => final === grade).length),
    ungradable: finals.filter((final) => final === null).length,
    agreements: [...pairs.values()].map((pair) => ({
      ...pair,
      eyes: pair.confusion.flat().reduce((a, b) => a + b),
      kappa: quadraticKappa(pair.confusion),
    })),
  };
}
