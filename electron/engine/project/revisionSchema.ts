import { z } from 'zod';

export const runLengths = z.array(z.number());
export const pointSchema = z.object({ x: z.number(), y: z.number() });

/** A revision as it comes from outside: from a page, or in a work package. */
export const changeSchema = z.object({
  uid: z.uuid(),
  action: z.string().max(200),
  mask: runLengths,
  touched: runLengths,
  threshold: z.number().min(0).max(1).nullable(),
  approved: z.boolean(),
});
