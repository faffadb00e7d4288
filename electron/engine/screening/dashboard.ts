import type { Database } from 'better-sqlite3';
import { personKey } from '../../../shared/people.ts';
import { GRADES, type Grade } from '../../../shared/grading.ts';
import { EYES, gradeEye, type Eye } from '../../../shared/screening/eye.ts';
import { modelOpinion } from '../../../shared/screening/fields.ts';
import { isRoutine } from '../../../shared/screening/outcome.ts';
import type { Signature } from '../../../shared/screening/workflow.ts';
import { quadraticKappa } from '../learning/statistics.ts';
import { predictionById } from '../project/predictions.ts';
import type { Field, Visit } from '../project/visits.ts';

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

/** The model's grade at the time of signing. Agreement is not measured against models that were adopted later. */
function modelGradeAt(db: Database, { id }: Signature, fields: readonly Field[]): Grade | null {
  return modelOpinion(
    fields.map(({ statedEye, signed }) => {
      const predictionId = signed.find(({ signatureId }) => signatureId === id)?.predictionId;
      return { eye: statedEye, prediction: predictionId ? predictionById(db, predictionId) : null };
    }),
  ).grade;
}

/** Only signed visits count, so that nothing here gives away a read that is still blind. */
export function dashboard(db: Database, visits: readonly Visit[]): Dashboard {
  const signed = visits.flatMap(({ fields, standing: { final, round } }) =>
    final ? [{ fields, final, round }] : [],
  );
  const gradeBy = ({ read }: Signature, eye: Eye): Grade | null => gradeEye(read.eyes[eye]).grade;
  const finals = signed.flatMap(({ final }) =>
    EYES.map((eye) => final.read.eyes[eye])
      .filter(({ view }) => view !== 'missing')
      .map((eye) => ({ ...eye, ...gradeEye(eye) })),
  );

  const pairs = new Map<string, Omit<Agreement, 'eyes' | 'kappa'>>();
  function tally(rows: string, columns: string, a: Grade | null, b: Grade | null): void {
    if (a === null || b === null) return;
    const key = JSON.stringify([rows, columns].map(personKey));
    const pair = pairs.get(key) ?? { rows, columns, confusion: GRADES.map(() => GRADES.map(() => 0)) };
    pairs.set(key, pair);
    pair.confusion[a][b]++;
  }
  for (const { fields, round } of signed) {
    // An arbitrator saw both reads, so theirs is no independent opinion.
    const readers = round
      .filter(({ stage }) => stage !== 'arbitration')
      .sort((a, b) => a.grader.localeCompare(b.grader));
    for (const eye of EYES) {
      const ofEye = fields.filter(({ statedEye }) => statedEye === eye);
      if (readers.length === 2)
        tally(readers[0].grader, readers[1].grader, gradeBy(readers[0], eye), gradeBy(readers[1], eye));
      for (const reader of readers)
        tally(
          reader.grader,
          `the model (${reader.modelVisible ? 'in view' : 'hidden'})`,
          gradeBy(reader, eye),
          modelGradeAt(db, reader, ofEye),
        );
    }
  }
  return {
    signed: signed.length,
    referred: signed.filter(({ final }) => !isRoutine(final.outcome)).length,
    grades: GRADES.map((grade) => finals.filter((final) => final.grade === grade).length),
    ungradable: finals.filter(({ grade, view }) => grade === null && view === 'ungradable').length,
    agreements: [...pairs.values()].map((pair) => ({
      ...pair,
      eyes: pair.confusion.flat().reduce((a, b) => a + b),
      kappa: quadraticKappa(pair.confusion),
    })),
  };
}
