import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { MOST_IDLE_MINUTES } from '../../../shared/accounts.ts';
import { COLUMN_KEYS } from '../../../shared/columns.ts';
import { PURPOSES } from '../../../shared/purposes.ts';
import { DEFAULT_OUTCOMES, isRoutine, type OutcomeTable } from '../../../shared/screening/outcome.ts';
import {
  FINDING_KEYS,
  PROTOCOL_NAMES,
  protocolOfFinding,
  recallOf,
} from '../../../shared/screening/protocols/index.ts';
import { ENCODING_KEYS } from '../../../shared/tables.ts';
import { layoutSchema } from './tableChoices.ts';

const row = z.object({
  outcome: z.string().trim().min(1, 'Name each outcome.').max(60),
  days: z.int('Give whole days.').min(0).max(1100),
});

const recallComesLast = (table: OutcomeTable): boolean =>
  FINDING_KEYS.every(
    (finding) =>
      isRoutine({ finding }) || table[finding].days < table[recallOf(protocolOfFinding(finding))].days,
  );

/** The project's own settings. */
export const policySchema = z.object({
  /** Absent in a project that the command line made. */
  purpose: z.enum(PURPOSES).optional(),
  secondRead: z.boolean().default(false),
  /** Of visits with nothing abnormal, how many in a hundred get a second read too. */
  normalsPercent: z.number().min(0).max(100, 'A share is at most 100.').default(10),
  gradeThenReveal: z.boolean().default(false),
  /** With accounts, how long a screen may be left before it locks. */
  idleMinutes: z
    .int('Give whole minutes.')
    .min(1, 'Allow a minute at least.')
    .max(MOST_IDLE_MINUTES)
    .default(15),
  protocol: z.enum(PROTOCOL_NAMES).default('icdr'),
  outcomes: z
    .partialRecord(z.enum(FINDING_KEYS), row)
    .transform((edited): OutcomeTable => ({ ...DEFAULT_OUTCOMES, ...edited }))
    .refine(recallComesLast, 'Every finding must be due sooner than routine recall.')
    .default(DEFAULT_OUTCOMES),
  columns: z.partialRecord(z.enum(COLUMN_KEYS), z.string().max(100)).default({}),
  /** The columns that were chosen in a table's preview, by the digest of its headers. */
  layouts: z.record(z.string(), layoutSchema).default({}),
  /** The encoding last chosen in a preview, for tables that are not Unicode. */
  encoding: z.enum(ENCODING_KEYS).optional(),
});

export type Policy = z.infer<typeof policySchema>;

export function policyOf(db: Database): Policy {
  return policySchema.parse(
    JSON.parse(db.prepare<[], string>('SELECT json FROM policy').pluck().get() ?? '{}'),
  );
}

export function savePolicy(db: Database, policy: Policy): void {
  db.prepare('INSERT OR REPLACE INTO policy VALUES (1, ?)').run(JSON.stringify(policy));
}
