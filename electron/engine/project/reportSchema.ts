import { z } from 'zod';
import { LEFT_OUT_REASONS } from '../../../shared/leftOut.ts';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import { DEPTHS, REFERRAL_NAMES, TARGETS, type TrainingReport } from '../../../shared/training.ts';
import { codesOf } from '../../../shared/words.ts';

const n = z.number();
const text = z.string();
const referral = z.enum(codesOf(REFERRAL_NAMES));
const beforeAndAfter = { before: n.nullable(), after: n.nullable() };
const confusion = z.array(z.array(n));

export const labelCountsSchema = z.object({ training: n, heldOut: n, notes: z.array(text) });
export const leftOutSchema = z.array(
  z.object({ photoId: n, work: text, author: text, reason: z.enum(LEFT_OUT_REASONS) }),
);
export const trainingRequestSchema = z.object({ target: z.enum(TARGETS), depth: z.enum(DEPTHS), minutes: n });

export const reportSchema: z.ZodType<TrainingReport> = trainingRequestSchema.extend({
  ...beforeAndAfter,
  metric: text,
  gain: z.object({ value: n, interval: z.tuple([n, n]).nullable() }).nullable(),
  others: z.array(z.object({ name: text, ...beforeAndAfter })),
  confusion: z.object({ before: confusion, after: confusion }).nullable(),
  changed: z.array(z.object({ photoId: n, label: text, before: text, after: text })),
  objections: z.array(text),
  labels: labelCountsSchema,
  curves: z.object({
    along: text,
    metric: text,
    // JSON has no NaN, which is what a metric is on a batch with nothing to find.
    points: z.array(z.object({ at: n, loss: n, metric: n.catch(0) })),
  }),
  leftOut: leftOutSchema.optional(),
  contradictions: z
    .array(
      z.object({
        about: z.enum(['grade', ...DISEASE_KEYS]),
        kind: z.enum(['reversed', 'widespread']),
        photos: n,
        differing: n,
      }),
    )
    .optional(),
  referrals: z
    .object({
      photos: n,
      changed: z.array(
        z.object({ photoId: n, label: referral.nullable(), before: referral, after: referral }),
      ),
    })
    .optional(),
  comparedWith: n.nullable().optional(),
});
