import { on } from 'node:events';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { PURPOSES } from '../../../shared/purposes.ts';
import { purposeOf } from '../screening/purpose.ts';
import { isProject } from '../project/project.ts';
import type { EngineEvent } from './events.ts';
import { projectRouter } from './projectRouter.ts';
import { personName, procedure, router, shortText } from './trpc.ts';
import { annotationRouter } from './annotationRouter.ts';
import { policyOf } from '../project/policy.ts';
import { screeningRouter } from './screeningRouter.ts';
import { modelsRouter } from './modelsRouter.ts';
import { methodsRouter } from './methodsRouter.ts';
import { tablesRouter } from './tablesRouter.ts';

const named = (folder: string): { folder: string; name: string } => ({ folder, name: basename(folder) });

export const appRouter = router({
  state: procedure.query(({ ctx: { workstation } }) => {
    const { current, settings, home, watched } = workstation;
    return {
      home,
      model: current?.models.version,
      olderModels: current?.olderModels ?? false,
      grader: settings.grader,
      blankStart: settings.blankStart,
      recent: settings.recent.filter(isProject).map(named),
      project: current && {
        ...named(current.project.folder),
        key: current.key,
        jobs: current.jobs,
        purpose: purposeOf(current.project.db),
        isSample: current.project.folder === workstation.sampleFolder,
        policy: policyOf(current.project.db),
        watched: watched === null ? null : { folder: watched, found: existsSync(watched) },
      },
    };
  }),

  /** The subscription. It is a streamed query, because an EventSource cannot send the secret in a header. */
  events: procedure.query(async function* ({ ctx, signal }): AsyncGenerator<EngineEvent> {
    const events = on(ctx.workstation.events, 'event', { signal }) as AsyncIterable<[EngineEvent]>;
    yield { type: 'refresh' };
    for await (const [event] of events) yield event;
  }),

  backend: procedure.query(({ ctx }) => ctx.workstation.backend()),

  invite: procedure.mutation(({ ctx }) => ctx.invite()),

  setBlankStart: procedure.input(z.boolean()).mutation(({ ctx, input }) => {
    ctx.workstation.remember({ blankStart: input });
  }),

  setGrader: procedure.input(personName).mutation(({ ctx, input }) => {
    ctx.workstation.remember({ grader: input });
  }),

  browse: procedure
    .input(z.string().nullable())
    .query(({ ctx, input }) => ctx.workstation.grants.browse(input)),

  createProject: procedure
    .input(z.object({ parent: z.string(), name: shortText, purpose: z.enum(PURPOSES).optional() }))
    .mutation(({ ctx: { workstation }, input }) => {
      workstation.create(workstation.grants.check(input.parent), input.name, input.purpose);
    }),

  openProject: procedure.input(z.string()).mutation(({ ctx: { workstation }, input }) => {
    // A recent project was granted when it was first opened.
    workstation.open(workstation.settings.recent.includes(input) ? input : workstation.grants.check(input));
  }),

  openSample: procedure.mutation(({ ctx }) => {
    ctx.workstation.openSample();
  }),

  closeProject: procedure.mutation(({ ctx }) => {
    ctx.workstation.close();
  }),

  project: projectRouter,
  tables: tablesRouter,
  annotation: annotationRouter,
  screening: screeningRouter,
  models: modelsRouter,
  methods: methodsRouter,
});

export type AppRouter = typeof appRouter;
