import { z } from 'zod';
import { canBeDeidentified, exportName } from '../../../shared/exports.ts';
import { photosWanted, previewOf } from '../jobs/export/contactSheets.ts';
import { audit } from '../project/audit.ts';
import { exportChoicesSchema } from '../project/jobRecords.ts';
import { getPhoto } from '../project/photos.ts';
import { isWithheld, setWithheld } from '../project/withheldPhotos.ts';
import { newFolder } from './newFolder.ts';
import { id, inProject } from './trpc.ts';

export const exportProcedures = {
  export: inProject
    .input(exportChoicesSchema.extend({ parent: z.string() }))
    .mutation(({ ctx: { open, workstation }, input: { parent, ...request } }) => {
      const what = exportName(request);
      const out = newFolder(workstation, open, parent, what);
      audit(open.project.db, workstation.settings.grader ?? 'Unnamed', { code: 'exported', what });
      open.start({ kind: 'export', out, ...request });
    }),

  /** The photos that a de-identified export would try to write. */
  contactSheet: inProject
    .input(exportChoicesSchema.refine(({ format }) => canBeDeidentified(format)))
    .query(async ({ ctx: { db, open }, input }) =>
      (await photosWanted(open.forScreen, input)).map((photo) => ({
        id: photo.id,
        name: photo.name,
        withheld: isWithheld(db, photo.id),
      })),
    ),

  withhold: inProject
    .input(z.object({ photoId: id, withheld: z.boolean() }))
    .mutation(({ ctx, input }) => setWithheld(ctx.db, input.photoId, input.withheld)),

  deidentifiedPreview: inProject.input(id).query(async ({ ctx: { db, open }, input }) => {
    const preview = await previewOf(open.forScreen, getPhoto(db, input));
    return typeof preview === 'string'
      ? { jpeg: null, leftOut: preview }
      : { jpeg: Buffer.from(preview).toString('base64'), leftOut: null };
  }),
};
