import { on } from 'node:events';
import { z } from 'zod';
import { PURPOSES } from '../../../shared/purposes.ts';
import { PROTOCOL_NAMES } from '../../../shared/screening/protocols/index.ts';
import { Problem } from '../problem.ts';
import { saveBlankStart } from '../project/accounts.ts';
import { accountsRouter } from './accountsRouter.ts';
import { annotationRouter } from './annotationRouter.ts';
import { atThisMachine, anyone, router, signedIn } from './trpc.ts';
import { callerOf, demand, grantsOf, permittedCaller, windowOf } from './caller.ts';
import { eventFor, type Announcement, type EngineEvent } from './events.ts';
import { personName, shortText } from './inputs.ts';
import { lettersRouter } from './lettersRouter.ts';
import { measurementsRouter } from './measurementsRouter.ts';
import { methodsRouter } from './methodsRouter.ts';
import { modelsRouter } from './modelsRouter.ts';
import { projectRouter } from './projectRouter.ts';
import { qualityRouter } from './qualityRouter.ts';
import { screeningRouter } from './screeningRouter.ts';
import { sharingRouter } from './sharingRouter.ts';
import { stateFor } from './state.ts';
import { studyRouter } from './studyRouter.ts';
import { tablesRouter } from './tablesRouter.ts';

/** Anyone at this machine may leave a project that they cannot sign in to, unless colleagues are working in it. */
const leavingProject = anyone.use(atThisMachine).use(({ ctx, next }) => {
  if (ctx.sharing.status) permittedCaller(ctx, 'administer');
  return next();
});

export const appRouter = router({
  state: anyone.query(({ ctx }) => stateFor(ctx)),

  /** The subscription. It is a streamed query, because an EventSource cannot send the secret in a header. */
  events: signedIn.query(async function* ({ ctx, signal }): AsyncGenerator<EngineEvent> {
    const { workstation, session } = ctx;
    const announced = on(workstation.events, 'event', { signal }) as AsyncIterable<[Announcement]>;
    const leave = (): void => workstation.current?.leave(windowOf(ctx));
    signal?.addEventListener('abort', leave);
    yield { type: 'refresh' };
    for await (const [announcement] of announced) {
      const caller = callerOf(ctx);
      if (caller?.session !== session) break;
      const event = eventFor(announcement, caller.person);
      if (event) yield event;
    }
    leave();
  }),

  backend: signedIn.query(({ ctx }) => ctx.workstation.backend()),

  invite: signedIn.use(atThisMachine).mutation(({ ctx }) => ctx.invite()),

  setBlankStart: signedIn.input(z.boolean()).mutation(({ ctx: { workstation, session }, input }) => {
    if (!session || !workstation.current) {
      workstation.remember({ blankStart: input });
      return;
    }
    saveBlankStart(workstation.current.project.db, session.account.id, input);
    workstation.emit({
      type: 'personal',
      eventFor: ({ name }) => (name === session.account.name ? { type: 'refresh' } : null),
    });
  }),

  setGrader: signedIn.input(personName).mutation(({ ctx, input }) => {
    if (ctx.session)
      throw new Problem('This project has accounts. Sign out, and let the other person sign in.');
    ctx.workstation.remember({ grader: input });
  }),

  browse: signedIn.input(z.string().nullable()).query(({ ctx, input }) => {
    demand(ctx.person, 'screen');
    return grantsOf(ctx).browse(input);
  }),

  createProject: leavingProject
    .input(
      z.object({
        parent: z.string(),
        name: shortText,
        purpose: z.enum(PURPOSES).optional(),
        protocol: z.enum(PROTOCOL_NAMES).optional(),
      }),
    )
    .mutation(({ ctx: { workstation }, input: { parent, name, ...settings } }) => {
      workstation.create(workstation.grants.check(parent), name, settings);
    }),

  openProject: leavingProject.input(z.string()).mutation(({ ctx: { workstation }, input }) => {
    // A recent project was granted when it was first opened.
    workstation.open(workstation.settings.recent.includes(input) ? input : workstation.grants.check(input));
  }),

  openSample: leavingProject.mutation(({ ctx }) => {
    ctx.workstation.openSample();
  }),

  closeProject: leavingProject.mutation(({ ctx }) => {
    ctx.workstation.close();
  }),

  accounts: accountsRouter,
  sharing: sharingRouter,
  project: projectRouter,
  tables: tablesRouter,
  annotation: annotationRouter,
  study: studyRouter,
  measurements: measurementsRouter,
  screening: screeningRouter,
  letters: lettersRouter,
  quality: qualityRouter,
  models: modelsRouter,
  methods: methodsRouter,
});

export type AppRouter = typeof appRouter;
