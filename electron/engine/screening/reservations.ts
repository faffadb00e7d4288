import { samePerson } from '../../../shared/people.ts';

/** A page renews its reservation well within this, even from a background tab, whose timers fire once a minute. */
const LEASE_MS = 90_000;

interface Reservation {
  visitId: number;
  reader: string;
  expiry: NodeJS.Timeout;
}

/** Which visits are being read, so that two graders do not do the same read. Each window holds at most one. */
export class Reservations {
  readonly #byWindow = new Map<string, Reservation>();
  readonly #onChange: (visitId: number) => void;

  constructor(onChange: (visitId: number) => void) {
    this.#onChange = onChange;
  }

  readerOf(visitId: number): string | null {
    return [...this.#byWindow.values()].find((each) => each.visitId === visitId)?.reader ?? null;
  }

  /** The visits that anyone but this reader holds. */
  takenFrom(reader: string | null): number[] {
    return [...this.#byWindow.values()].flatMap((each) =>
      samePerson(each.reader, reader) ? [] : each.visitId,
    );
  }

  /** Also renews. Returns whether the window now holds the visit. */
  reserve(window: string, visitId: number, reader: string): boolean {
    if (this.#byWindow.get(window)?.visitId !== visitId) this.release(window);
    const holder = this.readerOf(visitId);
    if (holder !== null && !samePerson(holder, reader)) return false;
    clearTimeout(this.#byWindow.get(window)?.expiry);
    const expiry = setTimeout(() => this.release(window), LEASE_MS).unref();
    this.#byWindow.set(window, { visitId, reader, expiry });
    if (holder === null) this.#onChange(visitId);
    return true;
  }

  release(window: string): void {
    for (const visitId of this.#drop((each) => each === window)) this.#onChange(visitId);
  }

  /** For when the visit's reads change, and it waits for someone else. The caller announces that change. */
  clear(visitId: number): void {
    this.#drop((_, reservation) => reservation.visitId === visitId);
  }

  clearAll(): void {
    this.#drop(() => true);
  }

  #drop(which: (window: string, reservation: Reservation) => boolean): number[] {
    const dropped = [...this.#byWindow].filter(([window, reservation]) => which(window, reservation));
    for (const [window, { expiry }] of dropped) {
      clearTimeout(expiry);
      this.#byWindow.delete(window);
    }
    return dropped.map(([, { visitId }]) => visitId);
  }
}
