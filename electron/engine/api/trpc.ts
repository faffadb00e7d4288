import { initTRPC } from '@trpc/server';
import { z } from 'zod';
import { messageOf, Problem } from '../problem.ts';
import type { Workstation } from './workstation.ts';
import { LONGEST_SEARCH, MOST_ROWS } from '../../../shared/screening/lists.ts';

export interface Context {
  workstation: Workstation;
  /** Which project the page believes to be open. */
  projectKey: unknown;
  invite: () => string;
}

const t = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter: ({ shape, error }) => ({
    ...shape,
    message:
      error.cause instanceof z.ZodError ? error.cause.issues[0].message : messageOf(error.cause ?? error),
  }),
});

export const { router, procedure } = t;

export const inProject = procedure.use(({ ctx, type, next }) => {
  const open = ctx.workstation.projectFor(ctx.projectKey);
  if (type === 'mutation') open.project.checkStillHeld();
  return next({ ctx: { open, db: open.project.db } });
});

/** For work that is recorded under a person's name. */
export const asGrader = inProject.use(({ ctx, next }) => {
  const { grader } = ctx.workstation.settings;
  if (grader === null) throw new Problem('Enter your name first: every grade and mask records its author.');
  return next({ ctx: { grader } });
});

/** For changes that may affect any number of visits: every window refreshes afterwards. */
export const changing = asGrader.use(async ({ ctx, next }) => {
  const result = await next();
  ctx.workstation.emit({ type: 'refresh' });
  return result;
});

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
