// The preview that comes between choosing files and importing them.
import { join } from 'node:path';
import { z } from 'zod';
import { layoutKey } from '../formats/layout.ts';
import { findTables, previewTable } from '../jobs/import/previewTable.ts';
import type { JobContext } from '../jobs/job.ts';
import { OCCASIONAL, WorkerProcess } from '../jobs/workerProcess.ts';
import { policyOf, savePolicy } from '../project/policy.ts';
import { tableChoicesSchema } from '../project/tableChoices.ts';
import type { Grants } from './grants.ts';
import type { OpenProject } from './openProject.ts';
import { permitted, router } from './trpc.ts';

const MOST_LAYOUTS = 100;

const source = z.union([z.object({ paths: z.array(z.string()).min(1) }), z.object({ batch: z.uuid() })]);

// A separate process, so that a preview never waits behind an import. It keeps no state, and exits when idle.
const worker = new WorkerProcess(undefined, OCCASIONAL);

function reach(
  { open, grants }: { open: OpenProject; grants: Grants },
  given: z.infer<typeof source>,
): [JobContext, Parameters<typeof findTables>[1]] {
  const context = { project: open.project, worker };
  if ('batch' in given) return [context, { paths: [join(open.uploads, given.batch)] }];
  return [
    context,
    { paths: given.paths.map((path) => grants.check(path)), allowed: (path) => grants.covers(path) },
  ];
}

export const tablesRouter = router({
  find: permitted('screen')
    .input(source)
    .query(({ ctx, input }) => findTables(...reach(ctx, input))),

  // A mutation, since it writes the rows to the database and then rolls them back.
  preview: permitted('screen')
    .input(z.object({ source, name: z.string(), choices: tableChoicesSchema }))
    .mutation(({ ctx, input }) => previewTable(...reach(ctx, input.source), input.name, input.choices)),

  /** Imports all the files, with what was chosen for their tables. Columns and the encoding are remembered; a scale never is. */
  import: permitted('screen')
    .input(
      z.object({
        source,
        tables: z.array(
          z.object({ name: z.string(), headers: z.array(z.string()), choices: tableChoicesSchema }),
        ),
      }),
    )
    .mutation(({ ctx: { open, db, workstation, grants }, input }) => {
      const staged = 'batch' in input.source;
      const paths =
        'batch' in input.source
          ? [join(open.uploads, input.source.batch)]
          : workstation.grantToJob(input.source.paths, grants);
      const used = input.tables.filter(({ choices }) => !choices.skip);
      const policy = policyOf(db);
      const layouts = used.flatMap(({ headers, choices: { layout } }) =>
        layout ? [[layoutKey(headers), layout] as const] : [],
      );
      savePolicy(db, {
        ...policy,
        layouts: Object.fromEntries([...Object.entries(policy.layouts), ...layouts].slice(-MOST_LAYOUTS)),
        encoding: used.findLast(({ choices }) => choices.encoding)?.choices.encoding ?? policy.encoding,
      });
      open.import(paths, { staged, tables: input.tables.map(({ name, choices }) => ({ name, choices })) });
    }),
});
