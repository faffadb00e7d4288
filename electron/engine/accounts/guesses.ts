import { LRUCache } from 'lru-cache';
import { personKey } from '../../../shared/people.ts';
import { counted } from '../../../shared/words.ts';
import { Problem } from '../problem.ts';

/** Wrong guesses before the waiting starts: for one name from one machine, and for any other combination. */
const FREE = { both: 5, either: 25 };
const FIRST_WAIT_MS = 15_000;
const LONGEST_WAIT_MS = 900_000;
const REMEMBERED_MS = 3_600_000;

export interface Guesser {
  name: string;
  /** Null at the machine that holds the project, which the network must not be able to lock out. */
  address: string | null;
}

function limitsOf({ name, address }: Guesser): [key: string, free: number][] {
  return [
    [JSON.stringify(['both', personKey(name), address]), FREE.both],
    [JSON.stringify(['name', personKey(name), address === null]), FREE.either],
    [JSON.stringify(['address', address]), FREE.either],
  ];
}

/** Slows down the guessing of passwords: each wrong one past the first few doubles the wait. */
export class Guesses {
  readonly #wrong = new LRUCache<string, { count: number; at: number }>({ max: 10_000, ttl: REMEMBERED_MS });
  #queue: Promise<unknown> = Promise.resolve();

  /** Guesses take turns, so that many sent at once cannot all pass before the first is counted. */
  check(guesser: Guesser, isRight: () => Promise<boolean>): Promise<boolean> {
    const turn = this.#queue.then(async () => {
      const limits = limitsOf(guesser);
      const wait = Math.max(...limits.map(([key, free]) => this.#waitFor(key, free)));
      if (wait > 0)
        throw new Problem(
          `There have been too many wrong attempts. Try again in ${counted(Math.ceil(wait / 1000), 'second')}.`,
        );
      const right = await isRight();
      if (right) this.#wrong.delete(limits[0][0]);
      else
        for (const [key] of limits)
          this.#wrong.set(key, { count: (this.#wrong.get(key)?.count ?? 0) + 1, at: Date.now() });
      return right;
    });
    this.#queue = turn.catch(() => undefined);
    return turn;
  }

  #waitFor(key: string, free: number): number {
    const { count = 0, at = 0 } = this.#wrong.get(key) ?? {};
    return count < free
      ? 0
      : at + Math.min(FIRST_WAIT_MS * 2 ** (count - free), LONGEST_WAIT_MS) - Date.now();
  }
}
