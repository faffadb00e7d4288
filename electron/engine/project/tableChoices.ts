import { z } from 'zod';
import { COLUMN_KEYS } from '../../../shared/columns.ts';
import { GRADES } from '../../../shared/grading.ts';
import { MAX_TABLE_COLUMNS } from '../../../shared/limits.ts';
import { DATE_ORDERS, ENCODING_KEYS, SCALE_KEYS, type TableChoices } from '../../../shared/tables.ts';

export const layoutSchema = z.array(z.enum(COLUMN_KEYS).nullable()).max(MAX_TABLE_COLUMNS);

export const tableChoicesSchema = z.object({
  skip: z.boolean().optional(),
  sheet: z.string().optional(),
  encoding: z.enum(ENCODING_KEYS).optional(),
  layout: layoutSchema.optional(),
  scale: z.enum(SCALE_KEYS).optional(),
  grades: z.record(z.string(), z.literal([...GRADES, 'ungradable', null])).optional(),
  dates: z.enum(DATE_ORDERS).optional(),
}) satisfies z.ZodType<TableChoices>;
