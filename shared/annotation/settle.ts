// What a vote settles by itself, and what it leaves to a person.
import type { Size } from '../geometry.ts';
import type { Layer, LayerTable } from '../layers.ts';
import { components } from '../masks/components.ts';
import { area, intersect, overlaps, subtract, unionAll, type Mask } from '../masks/mask.ts';
import { samePerson } from '../people.ts';
import { vote, type VoteMethod } from './vote.ts';

/** In disc diameters: 125 µm, which by convention parts a microaneurysm from a haemorrhage. */
export const SMALLEST_DISPUTE = 1 / 12;
/** Where no disc is known, as a share of the photo's shorter side. */
const USUAL_DISC = 0.18;

export interface Ballot {
  layer: Layer;
  annotator: string;
  mask: Mask;
}

export interface Voting {
  method: VoteMethod;
  table: LayerTable;
  photo: Size;
  discDiameter: number | undefined;
  /** The width, in disc diameters, from which a lesion that only some mark goes to a person. */
  smallest: number;
}

export interface Settlement {
  mask: Mask;
  /** All that anyone marked, but for the disputes. */
  settled: Mask;
  disputes: Mask[];
  /** The lesions that only some marked, and that were left to the vote for being small. */
  small: number;
}

/** `ballots` are the masks of all the photo's layers, since a lesion may be marked under two classes. */
export function settle(
  layer: Layer,
  ballots: readonly Ballot[],
  { method, table, photo, discDiameter, smallest }: Voting,
): Settlement {
  const own = ballots.filter((ballot) => ballot.layer === layer);
  const masks = own.map(({ mask }) => mask);
  const anyone = unionAll(masks);
  const { kind } = table[layer];
  const places =
    kind === 'lesion'
      ? components(anyone, photo.width)
      : kind === 'region' && anyone.length > 0
        ? [anyone]
        : [];
  const split = places.filter((place) => !masks.every((mask) => overlaps(place, mask)));

  const asAnotherClass = (place: Mask, annotator: string): boolean =>
    ballots.some(
      (other) =>
        other.layer !== layer &&
        table[other.layer].kind === 'lesion' &&
        samePerson(other.annotator, annotator) &&
        overlaps(place, other.mask) &&
        2 * area(intersect(place, other.mask)) >= area(place),
    );
  const width = smallest * (discDiameter ?? USUAL_DISC * Math.min(photo.width, photo.height));
  const disputes = split.filter(
    (place) =>
      kind !== 'lesion' ||
      area(place) >= (Math.PI * width ** 2) / 4 ||
      own.some(({ annotator, mask }) => !overlaps(place, mask) && asAnotherClass(place, annotator)),
  );
  // However small, one lesion decides whether the eye has this kind at all, and with that perhaps its grade.
  if (disputes.length === 0 && split.length > 0 && split.length === places.length)
    disputes.push(split.reduce((a, b) => (area(b) > area(a) ? b : a)));
  return {
    mask: vote(masks, method, photo.width * photo.height),
    settled: subtract(anyone, unionAll(disputes)),
    disputes,
    small: split.length - disputes.length,
  };
}
