// The one rule for which work is in force. Lists, editors, exports, training and scores all read it.

export type DecisionState = 'final' | 'inProgress' | 'disputed' | 'outOfDate' | 'none';

/** One author's current answer for a photo: a grade, or a mask of one layer. */
export interface Opinion {
  /** Made from the author and the answer, so it changes with the answer and is the same in every project. */
  id: string;
  author: string;
  /** A ruling is a consensus or an arbitration: it settles the opinions that it was made from. */
  kind: 'person' | 'import' | 'ruling';
  approved: boolean;
  madeAt: string;
  /** The ids of the other opinions that existed when this one was given. If null, timestamps are compared instead. */
  basis: readonly string[] | null;
}

export const REASONS = [
  'notApproved',
  'corrected',
  'overruled',
  'disputed',
  'beingRevised',
  'outOfDate',
  'awaitsRuling',
  'madeFromNothing',
  'secondObserver',
  'awaitsSecondRead',
  'awaitsArbitration',
  'photosChanged',
  'replacedBySignature',
  'treated',
  'ungradable',
] as const;
export type Reason = (typeof REASONS)[number];

export interface PassedOver {
  author: string;
  reason: Reason;
}

export interface Decision<T> {
  state: DecisionState;
  /** Null unless the state is final. */
  inForce: T | null;
  /** The approved opinions that match the one in force, itself included. */
  agreeing: T[];
  /** Every opinion that says something else, or all of them if nothing is in force. */
  passedOver: PassedOver[];
}

export function undecided<T>(state: Exclude<DecisionState, 'final'>, passedOver: PassedOver[]): Decision<T> {
  return { state, inForce: null, agreeing: [], passedOver };
}

export function alsoPassingOver<T>(decision: Decision<T>, more: PassedOver[]): Decision<T> {
  return { ...decision, passedOver: [...decision.passedOver, ...more] };
}

export const because = (reason: Reason, opinions: readonly { author: string }[]): PassedOver[] =>
  opinions.map(({ author }) => ({ author, reason }));

const knewOf = (later: Opinion, earlier: Opinion): boolean =>
  later.basis ? later.basis.includes(earlier.id) : earlier.madeAt <= later.madeAt;

const latest = <T extends Opinion>(opinions: readonly T[]): T | undefined =>
  opinions.toSorted((a, b) => a.madeAt.localeCompare(b.madeAt)).at(-1);

type Same<T> = (a: T, b: T) => boolean;

function settled<T extends Opinion>(
  inForce: T,
  all: readonly T[],
  same: Same<T>,
  reasonFor: (opinion: T) => Reason,
): Decision<T> {
  return {
    state: 'final',
    inForce,
    agreeing: all.filter((each) => each.approved && same(each, inForce)),
    passedOver: all.flatMap((each) => (same(each, inForce) ? [] : because(reasonFor(each), [each]))),
  };
}

function withoutRuling<T extends Opinion>(opinions: readonly T[], same: Same<T>): Decision<T> {
  const people = opinions.filter(({ kind, approved }) => kind === 'person' && approved);
  // A person's approval supersedes the imports and the unapproved work that existed when it was given.
  const answered = (each: T): boolean => !people.includes(each) && people.some((by) => knewOf(by, each));
  const open = opinions.filter((each) => !answered(each));
  const approved = open.filter((each) => each.approved);
  const usual = (each: T): Reason => (each.approved ? 'corrected' : 'notApproved');
  const all = (reason: Reason): PassedOver[] =>
    opinions.flatMap((each) => because(approved.includes(each) ? reason : usual(each), [each]));

  const leading = latest(people) ?? latest(approved);
  if (!leading) return undecided(opinions.length > 0 ? 'inProgress' : 'none', all('notApproved'));
  if (approved.some((a) => approved.some((b) => !same(a, b)))) return undecided('disputed', all('disputed'));
  if (open.some((each) => !same(each, leading))) return undecided('inProgress', all('beingRevised'));
  return settled(leading, opinions, same, usual);
}

/** `same` says whether two opinions give one answer. Their order does not matter. */
export function decide<T extends Opinion>(opinions: readonly T[], same: Same<T>): Decision<T> {
  const others = opinions.filter(({ kind }) => kind !== 'ruling');
  const rulings = opinions.filter(({ kind }) => kind === 'ruling');
  const unruled = withoutRuling(others, same);
  const ruling = latest(rulings);
  if (!ruling) return unruled;

  if (!ruling.approved) {
    const { inForce } = unruled;
    const revising = inForce && !same(ruling, inForce) && !knewOf(inForce, ruling);
    const decision: Decision<T> =
      revising || unruled.state === 'none'
        ? undecided('inProgress', because('beingRevised', others))
        : unruled;
    return alsoPassingOver(decision, because('notApproved', rulings));
  }
  // A ruling that had no opinions to settle is ignored, so that it cannot override later work.
  const hadWork = ruling.basis ? ruling.basis.length > 0 : others.some((each) => knewOf(ruling, each));
  if (!hadWork || others.length === 0) {
    const decision: Decision<T> = unruled.state === 'none' ? undecided('outOfDate', []) : unruled;
    return alsoPassingOver(decision, because('madeFromNothing', rulings));
  }
  if (opinions.every((each) => same(each, ruling) || knewOf(ruling, each)))
    return settled(ruling, opinions, same, () => 'overruled');
  return undecided('outOfDate', [...because('outOfDate', rulings), ...because('awaitsRuling', others)]);
}
