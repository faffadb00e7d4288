import { basename, join } from 'node:path';
import { z } from 'zod';
import { writeStudy } from '../formats/studyFiles.ts';
import { withNames } from '../jobs/leftOutWork.ts';
import { getPhoto, photoNames } from '../project/photos.ts';
import { researchGradeOf } from '../jobs/study/researchGrades.ts';
import { SPREAD_FEATURES } from '../jobs/study/spreadLabels.ts';
import { refusalOf } from '../jobs/train/refusal.ts';
import { METHOD_NAMES } from '../../../shared/methods.ts';
import { Problem } from '../problem.ts';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import { changesSince } from '../project/provenance.ts';
import { studyOf } from '../project/studies.ts';
import { isTrained, methodFilesOf } from '../project/trainedMethods.ts';
import { auditExport } from './exportProcedures.ts';
import { id } from './inputs.ts';
import { permitted, router } from './trpc.ts';
import { shownStudy, visibilityFor } from './withholding.ts';

const LISTED = 50;
const method = z.enum(METHOD_NAMES);

export const methodsRouter = router({
  list: permitted('administer').query(({ ctx: { db, open, person } }) => {
    const visibility = visibilityFor(db, person.name);
    const changes = changesSince(db, open.models);
    return Promise.all(
      METHOD_NAMES.map(async (name) => {
        const study = studyOf(db, name);
        const result = study && {
          ...(await shownStudy(study, visibility)),
          leftOut: withNames(db, study.leftOut),
          outOfDate: changes(study.provenance),
        };
        return { name, result, trained: isTrained(db, name), refusal: refusalOf(open.project, name) };
      }),
    );
  }),

  run: permitted('administer')
    .input(z.object({ method, asInPaper: z.boolean() }))
    .mutation(({ ctx, input }) => {
      ctx.open.start({ kind: 'study', ...input });
    }),

  export: permitted('administer')
    .input(z.object({ method, parent: z.string() }))
    .mutation(async ({ ctx: { db, open, person, grants }, input }) => {
      const out = join(grants.check(input.parent), `${basename(open.project.folder)} methods`);
      refuseInsideProject(out);
      const result = studyOf(db, input.method);
      if (!result) throw new Problem('Run the method first.');
      const shown = await shownStudy(result, visibilityFor(db, person.name));
      await writeStudy(
        out,
        shown,
        changesSince(db, open.models)(result.provenance),
        methodFilesOf(db, input.method),
      );
      auditExport({ db, person }, `method ${input.method}`);
      return out;
    }),

  stages: permitted('administer')
    .input(z.object({ method, photoId: id }))
    .query(({ ctx: { db, open }, input }) =>
      open.forResearch.worker.run(
        'methodStages',
        input.method,
        open.project.folder,
        getPhoto(db, input.photoId),
      ),
    ),

  grade: permitted('administer')
    .input(z.object({ method, photoId: id }))
    .query(async ({ ctx, input }) => {
      // A method's grade would hint at the model's hidden one.
      if (await visibilityFor(ctx.db, ctx.person.name).hidesAny([input.photoId]))
        return { status: 'withheld' } as const;
      return researchGradeOf(ctx.open.forResearch, ctx.open.models, input.method, input.photoId);
    }),

  spread: permitted('administer')
    .input(z.enum(SPREAD_FEATURES))
    .mutation(({ ctx, input }) => {
      ctx.open.start({ kind: 'spread', features: input });
    }),

  mostSuspect: permitted('administer').query(async ({ ctx: { db, open, person } }) => {
    if (!open.spread) return null;
    const { photos, provenance } = open.spread;
    const names = photoNames(
      db,
      photos.map(({ id }) => id),
    );
    const present = photos.filter(({ id }) => names.has(id));
    const shown = await visibilityFor(db, person.name).visible(present, ({ id }) => id);
    return {
      photos: shown.slice(0, LISTED),
      withheld: shown.length < present.length,
      provenance,
      outOfDate: changesSince(db, open.models)(provenance),
    };
  }),
});
