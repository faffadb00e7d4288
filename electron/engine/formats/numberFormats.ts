// How a workbook's numbers read as text.
import { format, getFormatInfo } from 'numfmt';

export type ShowNumber = (value: number) => string;

/** The ranges of built-in formats that are dates or times. The others are all plain numbers. */
const BUILT_IN_DATES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
];
const DAYS_FROM_1900_TO_1904 = 1462;
/** A spreadsheet keeps 15 digits, and fills the rest with zeros. */
const FIRST_ROUNDED = 1e15;

const plain: ShowNumber = (value) =>
  Math.abs(value) >= FIRST_ROUNDED ? value.toExponential() : String(value);

/**
 * A format can be part of an identifier: 7 in the format "P"000 is P007. One that only rounds or groups is ignored,
 * or a grade of 2.5 would pass for 3.
 */
export function numberShower(id: number, code: string | undefined, from1904: boolean): ShowNumber {
  const isDate =
    code === undefined
      ? BUILT_IN_DATES.some(([low, high]) => id >= low && id <= high)
      : getFormatInfo(code).isDate;
  if (isDate)
    return (value) =>
      value >= 0 && value < 1
        ? format('hh:mm', value)
        : format('yyyy-mm-dd hh:mm', value + (from1904 ? DAYS_FROM_1900_TO_1904 : 0)).replace(' 00:00', '');
  if (code === undefined) return plain;
  const { type, maxDecimals } = getFormatInfo(code);
  if (maxDecimals > 0 || !['number', 'general', 'text'].includes(type)) return plain;
  return (value) =>
    Number.isInteger(value) && value >= 0 && value < FIRST_ROUNDED ? format(code, value) : plain(value);
}
