// Every procedure starts from one of these, which say who may call it.
import { initTRPC } from '@trpc/server';
import { z } from 'zod';
import type { Permission } from '../../../shared/accounts.ts';
import { messageOf, Problem } from '../problem.ts';
import { grantsOf, permittedCaller, refusal, type Call } from './caller.ts';
import type { Sharing } from './sharing.ts';

export interface Context extends Call {
  invite: () => string;
  sharing: Sharing;
}

const t = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter: ({ shape, error }) => ({
    ...shape,
    message:
      error.cause instanceof z.ZodError ? error.cause.issues[0].message : messageOf(error.cause ?? error),
  }),
});

export const { router, procedure: anyone, middleware } = t;

export const atThisMachine = middleware(({ ctx, next }) => {
  if (ctx.address !== null)
    throw refusal('FORBIDDEN', 'That can be done only at the computer that holds the project.');
  return next();
});

export const signedIn = anyone.use(({ ctx, next }) => next({ ctx: permittedCaller(ctx, 'annotate') }));

/* eslint-disable @typescript-eslint/explicit-function-return-type -- tRPC infers a procedure's type from its middleware. */
export const permitted = (permission: Permission) =>
  anyone.use(({ ctx, type, next }) => {
    const caller = permittedCaller(ctx, permission);
    const open = ctx.workstation.projectFor(ctx.projectKey);
    if (type === 'mutation') open.project.checkStillHeld();
    return next({ ctx: { ...caller, open, db: open.project.db, grants: grantsOf(ctx) } });
  });

/** For work that is recorded under a person's name. */
export const authored = (permission: Permission) =>
  permitted(permission).use(({ ctx, next }) => {
    const { name } = ctx.person;
    if (name === null) throw new Problem('Enter your name first: every grade and mask records its author.');
    return next({ ctx: { grader: name } });
  });

/** For changes that may affect any number of visits: every window refreshes afterwards. */
export const changing = (permission: Permission) =>
  authored(permission).use(async ({ ctx, next }) => {
    const result = await next();
    ctx.workstation.emit({ type: 'refresh' });
    return result;
  });
/* eslint-enable @typescript-eslint/explicit-function-return-type */
