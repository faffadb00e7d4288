// What a person can say about a table, beyond what the file says of itself.
import type { Column } from './columns.ts';
import type { Verdict } from './reads.ts';

/** What spreadsheets and clinic systems write when they do not write Unicode. */
export const ENCODINGS = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  'windows-874': 'Thai',
  shift_jis: 'Japanese',
  gbk: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
  macintosh: 'Western European, Mac',
  'iso-8859-2': 'Central European, ISO',
  'koi8-r': 'Cyrillic, KOI8',
  'euc-jp': 'Japanese, EUC',
  'utf-16le': 'UTF-16 with no mark',
  'utf-16be': 'UTF-16 with no mark, big-endian',
};
export type Encoding = keyof typeof ENCODINGS;
export const ENCODING_KEYS = Object.keys(ENCODINGS) as Encoding[];

export const SCALES = { icdr: 'ICDR, 0 to 4', messidor: 'Messidor, 0 to 3', other: 'Another scale' };
export type Scale = keyof typeof SCALES;
export const SCALE_KEYS = Object.keys(SCALES) as Scale[];

export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** For each of a table's headers, the column that it is, or null if it is not used. */
export type Layout = (Column | null)[];

export interface TableChoices {
  /** Leaves the whole table out of the import. */
  skip?: boolean;
  sheet?: string;
  encoding?: Encoding;
  layout?: Layout;
  /** Headers whose columns are not to be used. */
  ignore?: string[];
  scale?: Scale;
  /** What each of the table's own grades counts as. Null leaves its rows out. */
  grades?: Record<string, Verdict | null>;
  dates?: DateOrder;
}
