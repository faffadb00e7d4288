import type { Size } from '../geometry.ts';
import type { Mask } from './mask.ts';

/** A mask as it travels and is stored: the lengths of its runs in turn, starting with background. */
export type RunLengths = number[];

export function toRunLengths(mask: Mask): RunLengths {
  return Array.from(mask, (edge, i) => edge - (i > 0 ? mask[i - 1] : 0));
}

/** Throws unless the lengths describe a mask within the photo. */
export function fromRunLengths(lengths: readonly number[], { width, height }: Size): Mask {
  const mask = new Uint32Array(lengths.length);
  let at = 0;
  lengths.forEach((length, i) => {
    if (!Number.isInteger(length) || length < Math.min(i, 1))
      throw new Error('A mask has an impossible run.');
    mask[i] = at += length;
  });
  if (lengths.length % 2 === 1 || at > width * height) throw new Error('A mask does not fit its photo.');
  return mask;
}

type With<T, Pixels> = Omit<T, 'mask' | 'touched'> & { mask: Pixels; touched: Pixels };

export function encoded<T extends With<object, Mask>>(state: T): With<T, RunLengths> {
  return { ...state, mask: toRunLengths(state.mask), touched: toRunLengths(state.touched) };
}

export function decoded<T extends With<object, RunLengths>>(state: T, photo: Size): With<T, Mask> {
  return { ...state, mask: fromRunLengths(state.mask, photo), touched: fromRunLengths(state.touched, photo) };
}
