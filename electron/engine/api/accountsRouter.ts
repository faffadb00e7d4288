import { z } from 'zod';
import { ACCOUNT_ROLE_KEYS, LONGEST_PASSWORD } from '../../../shared/accounts.ts';
import * as manage from '../accounts/management.ts';
import { Problem } from '../problem.ts';
import { accountsOf, hasAccounts } from '../project/accounts.ts';
import { personName, shortText } from './inputs.ts';
import { anyone, authored, changing, permitted, router, signedIn } from './trpc.ts';

const password = z.string().max(LONGEST_PASSWORD, `Use at most ${LONGEST_PASSWORD} characters.`);
const role = z.enum(ACCOUNT_ROLE_KEYS);
const NO_ACCOUNTS = 'This project has no accounts.';

/** A page that is signed out has not been told the project's key. */
const signingIn = anyone.use(({ ctx, next }) => {
  const open = ctx.workstation.current;
  if (!open || !hasAccounts(open.project.db)) throw new Problem(NO_ACCOUNTS);
  return next({ ctx: { sessions: open.sessions } });
});

const managing = authored('administer').use(({ ctx, next }) => {
  if (!ctx.session) throw new Problem(NO_ACCOUNTS);
  return next();
});

export const accountsRouter = router({
  /** Returns the session's key. */
  signIn: signingIn.input(z.object({ name: shortText, password })).mutation(async ({ ctx, input }) => {
    const guesser = { name: input.name, address: ctx.address };
    await ctx.sessions.checkPassword(guesser, input.password);
    return ctx.sessions.start(guesser);
  }),

  recover: signingIn
    .input(z.object({ name: shortText, code: password, password }))
    .mutation(async ({ ctx, input }) => {
      const guesser = { name: input.name, address: ctx.address };
      const recoveryCode = await ctx.sessions.recover(guesser, input.code, input.password);
      return { recoveryCode, key: ctx.sessions.start(guesser) };
    }),

  signOut: signedIn.mutation(({ ctx: { workstation, session } }) => {
    if (session) workstation.current?.sessions.end(session);
  }),

  keepAlive: signedIn.mutation(({ ctx: { workstation, session } }) => {
    if (session) workstation.current?.sessions.keepAlive(session);
  }),

  changePassword: authored('annotate')
    .input(z.object({ current: password, password }))
    .mutation(async ({ ctx: { db, open, grader, address }, input }) => {
      await open.sessions.checkPassword({ name: grader, address }, input.current);
      open.sessions.signOutEverywhere(await manage.setPassword(db, grader, input.password, grader));
    }),

  /** Makes the first account, and signs it in. */
  turnOn: permitted('administer')
    .input(z.object({ name: personName, password }))
    .mutation(async ({ ctx: { db, open, workstation, address }, input }) => {
      const recoveryCode = await manage.addAccount(db, { ...input, role: 'admin' }, input.name, () => {
        if (hasAccounts(db)) throw new Problem('Accounts are on already.');
      });
      workstation.emit({ type: 'refresh' });
      return { recoveryCode, key: open.sessions.start({ name: input.name, address }) };
    }),

  turnOff: changing('administer').mutation(({ ctx: { db, open, grader, sharing } }) => {
    if (sharing.status) throw new Problem('Stop sharing the project first.');
    manage.turnAccountsOff(db, grader);
    open.sessions.endWhere(() => true);
  }),

  list: permitted('administer').query(({ ctx: { db, open } }) =>
    accountsOf(db).map(({ id, name, role }) => ({ name, role, signedIn: open.sessions.isSignedIn(id) })),
  ),

  add: managing.input(z.object({ name: personName, role, password })).mutation(async ({ ctx, input }) => {
    await manage.addAccount(ctx.db, input, ctx.grader);
  }),

  setPassword: managing.input(z.object({ name: shortText, password })).mutation(async ({ ctx, input }) => {
    ctx.open.sessions.signOutEverywhere(
      await manage.setPassword(ctx.db, input.name, input.password, ctx.grader),
    );
  }),

  /** The person is signed out, so that their pages hold nothing that the new role may not see. */
  setRole: managing.input(z.object({ name: shortText, role })).mutation(({ ctx, input }) => {
    ctx.open.sessions.signOutEverywhere(manage.setRole(ctx.db, input.name, input.role, ctx.grader));
  }),

  remove: managing.input(shortText).mutation(({ ctx, input }) => {
    ctx.open.sessions.signOutEverywhere(manage.removeAccount(ctx.db, input, ctx.grader));
  }),

  renewRecoveryCode: managing.mutation(({ ctx }) => manage.renewRecoveryCode(ctx.db, ctx.grader)),
});
