import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import {
  BLANKS,
  LONGEST_TEXT,
  RECIPIENT_KEYS,
  TEXT_KEYS,
  unknownBlanks,
  type Stationery,
} from '../../../shared/letters/texts.ts';

const text = z
  .string()
  .trim()
  .min(1, 'No text can be empty, or a patient could be told nothing.')
  .max(LONGEST_TEXT, `Use at most ${LONGEST_TEXT} characters.`)
  .refine((written) => unknownBlanks(written).length === 0, {
    error: ({ input }) =>
      `Redfree cannot fill in ${unknownBlanks(String(input))[0]}. It knows ${Object.keys(BLANKS)
        .map((name) => `{${name}}`)
        .join(', ')}.`,
  });

export const stationerySchema = z.object({
  letterhead: z
    .string()
    .trim()
    .max(500)
    .refine((written) => written.split('\n').length <= 8, 'The letterhead can have 8 lines at most.')
    .default(''),
  logo: z.string().default(''),
  paper: z.enum(['A4', 'LETTER']).default('A4'),
  recipients: z.array(z.enum(RECIPIENT_KEYS)).default(RECIPIENT_KEYS),
  texts: z.partialRecord(z.enum(TEXT_KEYS), text).default({}),
}) satisfies z.ZodType<Stationery>;

export function stationeryOf(db: Database): Stationery {
  return stationerySchema.parse(
    JSON.parse(db.prepare<[], string>('SELECT json FROM stationery').pluck().get() ?? '{}'),
  );
}

export function saveStationery(db: Database, stationery: Stationery): void {
  db.prepare('INSERT OR REPLACE INTO stationery VALUES (1, ?)').run(JSON.stringify(stationery));
}
