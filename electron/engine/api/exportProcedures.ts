import { z } from 'zod';
import { audit } from '../project/audit.ts';
import { EXPORT_FORMATS } from '../project/jobRecords.ts';
import { newFolder } from './newFolder.ts';
import { id, inProject } from './trpc.ts';

export const exportProcedures = {
  export: inProject
    .input(
      z.object({
        format: z.enum(EXPORT_FORMATS),
        parent: z.string(),
        partial: z.boolean(),
        photoIds: z.array(id).optional(),
      }),
    )
    .mutation(({ ctx: { open, workstation }, input: { parent, ...request } }) => {
      const out = newFolder(workstation, open, parent, request.format);
      audit(open.project.db, workstation.settings.grader ?? 'Unnamed', `Exported: ${request.format}`);
      open.start({ kind: 'export', out, ...request });
    }),
};
