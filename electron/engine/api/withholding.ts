// Under grade-then-reveal, keeps the model's answer for a photo out of results, until the grader has signed its visit.
import type { Database } from 'better-sqlite3';
import { setImmediate } from 'node:timers/promises';
import type { Figure } from '../../../shared/evaluation.ts';
import { byKey } from '../../../shared/layers.ts';
import { HEADS, type Task } from '../../../shared/models.ts';
import type { StudyResult } from '../../../shared/studies.ts';
import type { TrainingReport } from '../../../shared/training.ts';
import type { Evaluation } from '../jobs/evaluateProject.ts';
import { photoNames } from '../project/photos.ts';
import type { Cards } from '../networks/cards.ts';
import { learningParts } from '../project/learningParts.ts';
import { policyOf } from '../project/policy.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { maySeeModel } from '../screening/modelVisibility.ts';

/** A figure over fewer photos than this says too much about each of them. */
const FEWEST_IN_A_TOTAL = 20;

const isHeadTask = (task: Task): boolean => HEADS.some((head) => head === task);

/** `withheld` is true if anything was taken out. */
type Shown<T> = T & { withheld: boolean };

/** Which of the model's results one grader may see. It caches its answers, so make a new one for each request. */
export interface Visibility {
  /** Keeps the entries for whose photo the model's answer may be shown. */
  visible: <T>(entries: readonly T[], idOf: (entry: T) => number) => Promise<T[]>;
  hidesAny: (photoIds: readonly number[]) => Promise<boolean>;
  hidesHeldOut: () => Promise<boolean>;
}

export function visibilityFor(db: Database, grader: string | null): Visibility {
  const policy = policyOf(db);
  const visits = new Map<number, boolean>();
  async function maySee(photoId: number): Promise<boolean> {
    if (!policy.gradeThenReveal) return true;
    // A large project takes many seconds, in which the API must go on answering.
    if (visits.size % 50 === 49) await setImmediate();
    if (!photoNames(db, [photoId]).has(photoId)) return false;
    const id = visitIdOf(db, photoId);
    const may = visits.get(id) ?? maySeeModel(getVisit(db, id), policy, grader);
    visits.set(id, may);
    return may;
  }
  async function hidesAny(photoIds: readonly number[]): Promise<boolean> {
    if (!policy.gradeThenReveal) return false;
    for (const id of photoIds) if (!(await maySee(id))) return true;
    return false;
  }
  let heldOut: Promise<boolean> | undefined;
  return {
    hidesAny,
    hidesHeldOut: () =>
      (heldOut ??= hidesAny(
        [...learningParts(db)].flatMap(([id, part]) => (part === 'held-out' ? [id] : [])),
      )),
    async visible(entries, idOf) {
      const kept = [];
      for (const entry of entries) if (await maySee(idOf(entry))) kept.push(entry);
      return kept;
    },
  };
}

const ofPhoto = ({ photoId }: { photoId: number }): number => photoId;

/** A confusion matrix or a curve can reveal a single photo's result, so those are withheld too. */
export async function shownReport(
  report: TrainingReport,
  visibility: Visibility,
): Promise<Shown<TrainingReport>> {
  if (report.referrals) {
    const changed = await visibility.visible(report.referrals.changed, ofPhoto);
    const withheld = changed.length < report.referrals.changed.length;
    const objections =
      withheld && report.referrals.photos < FEWEST_IN_A_TOTAL ? unstated(report) : report.objections;
    return { ...report, objections, referrals: { ...report.referrals, changed }, withheld };
  }
  // The model's masks are not hidden.
  if (!isHeadTask(report.target) || !(await visibility.hidesHeldOut())) return { ...report, withheld: false };
  const totals = report.labels.heldOut < FEWEST_IN_A_TOTAL && {
    before: null,
    after: null,
    gain: null,
    others: [],
    objections: unstated(report),
  };
  const changed = await visibility.visible(report.changed, ofPhoto);
  return { ...report, ...totals, confusion: null, changed, withheld: true };
}

function unstated({ objections }: TrainingReport): string[] {
  return objections.length > 0
    ? ['The comparison speaks against it, and rests on too few photos to be shown.']
    : [];
}

export async function shownStudy(study: StudyResult, visibility: Visibility): Promise<Shown<StudyResult>> {
  if (!(await visibility.hidesHeldOut())) return { ...study, withheld: false };
  const rows = study.labels.heldOut < FEWEST_IN_A_TOTAL ? [] : study.rows;
  return { ...study, rows: rows.map((row) => ({ ...row, confusion: [], questions: [] })), withheld: true };
}

/** A retrained head's card gives its score on the held-out photos. */
export async function shownCards(cards: Cards, visibility: Visibility): Promise<Cards> {
  if (!(await visibility.hidesHeldOut())) return cards;
  const heads = byKey(HEADS, (task) => ({
    ...cards[task],
    results: cards[task].results.filter(({ photos }) => photos >= FEWEST_IN_A_TOTAL),
  }));
  return { ...cards, ...heads };
}

export async function shownEvaluation(
  evaluation: Evaluation,
  visibility: Visibility,
): Promise<Shown<Evaluation>> {
  const isSafe = ({ task, photos }: Figure): boolean => !isHeadTask(task) || photos >= FEWEST_IN_A_TOTAL;
  const groups = [];
  let withheld = false;
  for (const group of evaluation.groups) {
    const hidden = await visibility.hidesAny(group.judged);
    withheld ||= hidden;
    groups.push(
      hidden ? { ...group, figures: group.figures.filter(isSafe), confusion: null, plots: [] } : group,
    );
  }
  return { ...evaluation, groups, withheld };
}
