import { extent } from 'd3-array';
import { inUnit, type Frame, type Unit } from '../../shared/measurements/photo.ts';

const SYMBOLS: Record<Unit, string> = { px: 'px', dd: 'DD', um: 'µm' };

export const symbolOf = (unit: Unit, power = 1): string =>
  SYMBOLS[unit] + (power === 2 && unit !== 'px' ? '²' : '');

export const shown = (value: number | null | undefined): string =>
  value?.toLocaleString(
    'en',
    value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  ) ?? '–';

export const shownIn = (pixels: number | null | undefined, unit: Unit, frame: Frame, power = 1): string =>
  shown(inUnit(pixels ?? null, unit, frame, power));

/** From the least to the greatest, where they differ. */
export function range(values: (number | null)[]): string {
  const known = values.filter((value) => value !== null);
  return new Set(known).size > 1 ? `(${extent(known).map(shown).join(' to ')})` : '';
}
