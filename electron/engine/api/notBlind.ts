import type { Permission } from '../../../shared/accounts.ts';
import { blindnessAnywhere } from '../annotation/blinding.ts';
import { Problem } from '../problem.ts';
import { permitted } from './trpc.ts';

/** For answers about the whole project's masks. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- tRPC infers a procedure's type from its middleware.
export const notBlind = (permission: Permission) =>
  permitted(permission).use(({ ctx, next }) => {
    const { model, others } = blindnessAnywhere(ctx.db, ctx.person);
    if (model || others)
      throw new Problem('You draw in this study, which is blind, so this is hidden from you.');
    return next();
  });
