import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import type { Person } from '../../../shared/accounts.ts';
import { canBeDeidentified, exportName } from '../../../shared/exports.ts';
import { refuseBlindExport } from '../annotation/blinding.ts';
import { photosWanted, previewOf } from '../jobs/export/contactSheets.ts';
import { audit } from '../project/audit.ts';
import { exportChoicesSchema } from '../project/jobRecords.ts';
import { getPhoto } from '../project/photos.ts';
import { isWithheld, setWithheld } from '../project/withheldPhotos.ts';
import { id } from './inputs.ts';
import { newFolder } from './newFolder.ts';
import { permitted } from './trpc.ts';

export function auditExport(
  { db, person }: { db: Database; person: Person },
  what: string,
  visitId?: number,
): void {
  audit(db, person.name ?? 'Unnamed', { code: 'exported', what }, visitId);
}

export const exportProcedures = {
  export: permitted('administer')
    .input(exportChoicesSchema.extend({ parent: z.string() }))
    .mutation(({ ctx, input: { parent, ...request } }) => {
      refuseBlindExport(ctx.db, request, ctx.person);
      const what = exportName(request);
      const out = newFolder(ctx, parent, what);
      auditExport(ctx, what);
      ctx.open.start({ kind: 'export', out, actor: ctx.person.name ?? undefined, ...request });
    }),

  /** The photos that a de-identified export would try to write. */
  contactSheet: permitted('administer')
    .input(exportChoicesSchema.refine(({ format }) => canBeDeidentified(format)))
    .query(async ({ ctx: { db, open }, input }) =>
      (await photosWanted(open.forScreen, input)).map((photo) => ({
        id: photo.id,
        name: photo.name,
        withheld: isWithheld(db, photo.id),
      })),
    ),

  withhold: permitted('administer')
    .input(z.object({ photoId: id, withheld: z.boolean() }))
    .mutation(({ ctx, input }) => setWithheld(ctx.db, input.photoId, input.withheld)),

  deidentifiedPreview: permitted('administer')
    .input(id)
    .query(async ({ ctx: { db, open }, input }) => {
      const preview = await previewOf(open.forScreen, getPhoto(db, input));
      return typeof preview === 'string'
        ? { jpeg: null, leftOut: preview }
        : { jpeg: Buffer.from(preview).toString('base64'), leftOut: null };
    }),
};
