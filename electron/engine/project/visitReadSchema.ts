import { z } from 'zod';
import { GRADES } from '../../../shared/grading.ts';
import { ACUITIES, DISEASE_KEYS, EYES, FEATURE_KEYS } from '../../../shared/screening/eye.ts';
import { FINDING_KEYS } from '../../../shared/screening/protocols/index.ts';

const words = (most: number): z.ZodString => z.string().trim().max(most, `Use at most ${most} characters.`);

/** An amendment can start from two readers' texts together, so each limit is over twice what the form takes. */
export const visitReadSchema = z.object({
  eyes: z.record(
    z.enum(EYES),
    z.object({
      view: z.enum(['gradable', 'ungradable', 'missing']),
      missingReason: words(250),
      features: z.array(z.enum(FEATURE_KEYS)),
      typedGrade: z.literal([...GRADES, null]),
      acuity: z.enum(ACUITIES).nullable(),
      diseases: z.array(z.enum(DISEASE_KEYS)),
    }),
  ),
  otherReferral: words(500),
  note: words(2500),
});

export const unsignedReadSchema = z.object({
  read: visitReadSchema,
  fields: z.string(),
  cleared: z.partialRecord(z.enum(EYES), visitReadSchema.shape.eyes.valueType),
});

export const overrideSchema = z.object({
  finding: z.enum(FINDING_KEYS),
  reason: words(500).min(1, 'Give the reason for the override.'),
});
