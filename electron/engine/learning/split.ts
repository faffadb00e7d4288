// Splits labelled photos into training and held-out parts. Once assigned, a photo's part never changes.
import { ascending } from 'd3-array';
import type { Split } from '../formats/datasets/place.ts';

const HELD_OUT_SHARE = 0.25;

export type Part = 'training' | 'held-out';

export interface Splittable {
  id: number;
  hash: string;
  /** Photos that share any of these stay together: a patient, a picture. */
  ties: string[];
  imported: Split | null;
  /** The part assigned by an earlier retraining. */
  part: Part | null;
  /** True if the current model or an ancestor was trained on the photo. */
  seen: boolean;
  /** Null if it has no label. Each stratum gets its share of held-out photos. */
  stratum: string | null;
}

export interface Placed {
  /** Null where either part would leak into the other. */
  part: Part | null;
  /** A key shared by all photos that are tied together. */
  patient: string;
}

export function tiedGroups<Photo extends Pick<Splittable, 'id' | 'hash' | 'ties'>>(
  photos: readonly Photo[],
): Photo[][] {
  const holders = Map.groupBy(
    photos.flatMap((photo) => photo.ties.map((tie) => ({ tie, photo }))),
    ({ tie }) => tie,
  );
  const waiting = new Set(photos.toSorted((a, b) => ascending(a.hash, b.hash) || a.id - b.id));
  return Array.from(waiting, (first) => {
    const group = new Set([first]);
    for (const member of group) {
      waiting.delete(member);
      for (const tie of member.ties) {
        for (const { photo } of holders.get(tie) ?? []) group.add(photo);
        holders.delete(tie);
      }
    }
    return [...group];
  });
}

const forTesting = ({ imported }: Splittable): boolean => imported === 'test' || imported === 'validation';
const reserved = (photo: Splittable): boolean => photo.part === 'held-out' || forTesting(photo);
const trained = ({ part, seen }: Splittable): boolean => part === 'training' || seen;
const labelled = ({ stratum }: Splittable): boolean => stratum !== null;

/** Places every labelled photo. */
export function splitPhotos(photos: readonly Splittable[]): Map<number, Placed> {
  // If the imported data has no test split, some of its training photos must be held out.
  const hasTestSplit = photos.some((photo) => labelled(photo) && forTesting(photo));
  const bound = (photo: Splittable): boolean => hasTestSplit && photo.imported === 'train';
  const placed = new Map<number, Placed>();
  const tallies = new Map<string, Record<Part, number>>();
  const groups = tiedGroups(photos).filter((group) => group.some(labelled));
  const decided = (group: Splittable[]): boolean =>
    group.some((photo) => reserved(photo) || trained(photo) || bound(photo));

  for (const group of [...groups.filter(decided), ...groups.filter((group) => !decided(group))]) {
    const members = group.filter(labelled);
    const stratum = members.map(({ stratum }) => stratum ?? '').sort()[members.length - 1];
    const tally = tallies.get(stratum) ?? { training: 0, 'held-out': 0 };
    tallies.set(stratum, tally);
    const wanting =
      tally['held-out'] + members.length / 2 <=
      HELD_OUT_SHARE * (tally.training + tally['held-out'] + members.length);
    const isReserved = group.some(reserved);
    const isTrained = group.some(trained);
    const partOf = (photo: Splittable): Part | null => {
      if (isReserved && isTrained) return trained(photo) && !reserved(photo) ? 'training' : null;
      if (isReserved) return bound(photo) && !reserved(photo) ? null : 'held-out';
      return !decided(group) && wanting ? 'held-out' : 'training';
    };
    for (const photo of members) {
      const part = partOf(photo);
      placed.set(photo.id, { part, patient: String(group[0].id) });
      if (part && !bound(photo) && !forTesting(photo) && (photo.part || !photo.seen)) tally[part]++;
    }
  }
  return placed;
}
