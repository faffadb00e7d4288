// How well two annotators agree on one layer, pooled over the photos that both have approved.
import { components } from '../masks/components.ts';
import { area, intersect, overlaps, type Mask } from '../masks/mask.ts';

export interface Agreement {
  photos: number;
  pixels: [first: number, second: number];
  sharedPixels: number;
  lesions: [first: number, second: number];
  /** Of each one's lesions, those that the other's mask touches. */
  matched: [first: number, second: number];
}

export const noAgreement = (): Agreement => ({
  photos: 0,
  pixels: [0, 0],
  sharedPixels: 0,
  lesions: [0, 0],
  matched: [0, 0],
});

/** `width` is null for a layer that is not counted in lesions. */
export function addPhoto(sums: Agreement, masks: [Mask, Mask], width: number | null): void {
  sums.photos++;
  sums.sharedPixels += area(intersect(...masks));
  for (const side of [0, 1]) {
    const lesions = width === null ? [] : components(masks[side], width);
    sums.pixels[side] += area(masks[side]);
    sums.lesions[side] += lesions.length;
    sums.matched[side] += lesions.filter((lesion) => overlaps(lesion, masks[1 - side])).length;
  }
}

const share = (part: number, [a, b]: [number, number]): number | null => (a + b > 0 ? part / (a + b) : null);

export const pixelDice = ({ sharedPixels, pixels }: Agreement): number | null =>
  share(2 * sharedPixels, pixels);
export const lesionAgreement = ({ matched, lesions }: Agreement): number | null =>
  share(matched[0] + matched[1], lesions);
