import { z } from 'zod';
import { LONGEST_SEARCH, MOST_ROWS } from '../../../shared/screening/lists.ts';

export const search = z.string().trim().max(LONGEST_SEARCH, `Use at most ${LONGEST_SEARCH} characters.`);
export const id = z.int().positive();
export const someIds = z.array(id).max(MOST_ROWS);
export const shortText = z
  .string()
  .trim()
  .normalize()
  .min(1, 'Enter a name.')
  .max(80, 'Use at most 80 characters.');
export const personName = shortText.refine(
  (name) => !/^(imported|consensus)\b/i.test(name),
  'Redfree uses that name itself. Choose another.',
);
