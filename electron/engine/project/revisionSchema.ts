import { z } from 'zod';

export const runLengths = z.array(z.number());
export const pointSchema = z.object({ x: z.number(), y: z.number() });

export const basisSchema = z.array(z.string().max(300)).readonly().nullable().default(null);

export const parseBasis = (json: string | null): readonly string[] | null =>
  json === null ? null : basisSchema.parse(JSON.parse(json));

/** A revision as it comes from outside: from a page, or in a work package. */
export const changeSchema = z.object({
  uid: z.uuid(),
  action: z.string().max(200),
  mask: runLengths,
  touched: runLengths,
  threshold: z.number().min(0).max(1).nullable(),
  approved: z.boolean(),
  basis: basisSchema,
});
