import { initTRPC } from '@trpc/server';
import { z } from 'zod';
import { Problem } from '../problem.ts';
import type { Workstation } from './workstation.ts';

export interface Context {
  workstation: Workstation;
  /** Which project the page believes to be open. */
  projectKey: unknown;
  invite: () => string;
}

const t = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter: ({ shape, error }) =>
    error.cause instanceof z.ZodError ? { ...shape, message: error.cause.issues[0].message } : shape,
});

export const { router, procedure } = t;

export const inProject = procedure.use(({ ctx, next }) => {
  const open = ctx.workstation.projectFor(ctx.projectKey);
  return next({ ctx: { open, db: open.project.db } });
});

/** For work that is recorded under a person's name. */
export const asGrader = inProject.use(({ ctx, next }) => {
  const { grader } = ctx.workstation.settings;
  if (grader === null) throw new Problem('Enter your name first: every grade and mask records its author.');
  return next({ ctx: { grader } });
});

export const id = z.int().positive();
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
