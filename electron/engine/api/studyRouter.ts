// Running an annotation study: its layers, assignments, comments, splits and consensus.
import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { may } from '../../../shared/accounts.ts';
import { isDisputed } from '../../../shared/decisions/masks.ts';
import { codeFor } from '../../../shared/ownLayers.ts';
import { samePerson } from '../../../shared/people.ts';
import { agreementTable } from '../annotation/agreementTable.ts';
import { assignPhotos, progressOf, withdrawPhotos } from '../annotation/assignments.ts';
import { countSplits, drawSplits, setSplit } from '../annotation/splits.ts';
import { SPLITS } from '../formats/datasets/place.ts';
import { ownLayerSchema } from '../formats/layerList.ts';
import { Problem } from '../problem.ts';
import { accountsOf, findAccount, hasAccounts } from '../project/accounts.ts';
import { assign, assigneesOf, commentsOf, saveComment } from '../project/assignments.ts';
import { audit } from '../project/audit.ts';
import { consensusSchema } from '../project/jobRecords.ts';
import { layerHeads } from '../project/layers.ts';
import { addOwnLayer, changeOwnLayer, layerTableOf, removeOwnLayer } from '../project/ownLayers.ts';
import { allPhotos, getPhoto } from '../project/photos.ts';
import { pointSchema } from '../project/revisionSchema.ts';
import { designOf, designSchema, saveDesign } from '../project/studyDesign.ts';
import { id, personName } from './inputs.ts';
import { notBlind } from './notBlind.ts';
import { authored, changing, permitted, router } from './trpc.ts';

const percent = z.number('Give a share.').min(0).max(100, 'A share is at most 100.');

export const studyRouter = router({
  addLayer: changing('administer')
    .input(ownLayerSchema.omit({ code: true }))
    .mutation(({ ctx, input }) => {
      addOwnLayer(ctx.db, { ...input, code: codeFor(input.name) });
    }),

  changeLayer: changing('administer')
    .input(ownLayerSchema.omit({ kind: true }))
    .mutation(({ ctx, input }) => changeOwnLayer(ctx.db, input)),

  removeLayer: changing('administer')
    .input(z.string())
    .mutation(({ ctx, input }) => removeOwnLayer(ctx.db, input)),

  /** Takes only what has changed, so that two windows do not undo each other. */
  design: changing('administer')
    .input(designSchema.partial())
    .mutation(({ ctx: { db, grader }, input }) => {
      const before = designOf(db);
      const table = layerTableOf(db);
      const layers = Object.keys(table).filter((layer) => (input.layers ?? before.layers).includes(layer));
      const design = designSchema.parse({
        ...before,
        ...input,
        layers,
        scales: { ...before.scales, ...input.scales },
      });
      saveDesign(db, design);
      const { blindToModel, blindToOthers } = design;
      if (blindToModel !== before.blindToModel || blindToOthers !== before.blindToOthers)
        audit(db, grader, { code: 'blinding', blindToModel, blindToOthers });
    }),

  progress: permitted('arbitrate').query(async ({ ctx: { db } }) => ({
    people: await progressOf(db),
    accounts: accountsOf(db).map(({ name }) => name),
  })),

  assign: changing('arbitrate')
    .input(
      z.object({
        /** All of the project's, if omitted. */
        photoIds: z.array(id).optional(),
        annotators: z.array(personName).min(1, 'Name at least one annotator.').max(100),
        people: z.int().min(1),
        percent,
      }),
    )
    .mutation(({ ctx: { db, grader }, input: { photoIds, annotators, ...overlap } }) => {
      const distinct = annotators.filter(
        (name, i) => annotators.findIndex((other) => samePerson(other, name)) === i,
      );
      if (overlap.people > distinct.length)
        throw new Problem('A photo cannot go to more annotators than you have named.');
      const stranger = hasAccounts(db) && distinct.find((name) => !findAccount(db, name));
      const photos = photoIds?.map((each) => getPhoto(db, each)) ?? allPhotos(db);
      const added = assignPhotos(db, photos, distinct, overlap);
      if (added > 0) audit(db, grader, { code: 'assigned' });
      return { added, withoutAccount: stranger || null };
    }),

  withdraw: changing('arbitrate')
    .input(z.object({ annotator: z.string(), which: z.enum(['all', 'unfinished']) }))
    .mutation(({ ctx: { db, grader }, input }) => {
      withdrawPhotos(db, input.annotator, input.which);
      audit(db, grader, { code: 'assignmentWithdrawn' });
    }),

  sendBack: authored('arbitrate')
    .input(
      z.object({
        photoId: id,
        to: z.string(),
        point: pointSchema,
        text: z.string().trim().min(1, 'Say what should be looked at.').max(1000),
      }),
    )
    .mutation(({ ctx: { db, open, grader }, input: { photoId, ...comment } }) => {
      const people = [
        ...assigneesOf(db, photoId),
        ...layerHeads(db, photoId).flatMap(({ role, annotator }) => (role === 'annotator' ? annotator : [])),
      ];
      if (!people.some((name) => samePerson(name, comment.to)))
        throw new Problem('That person has not worked on this photo.');
      db.transaction(() => {
        assign(db, photoId, comment.to);
        saveComment(db, photoId, {
          ...comment,
          uid: randomUUID(),
          author: grader,
          madeAt: new Date().toISOString(),
          done: false,
        });
      })();
      open.lists.photoChanged(photoId);
    }),

  closeComment: authored('annotate')
    .input(z.object({ photoId: id, uid: z.string() }))
    .mutation(({ ctx: { db, open, person }, input: { photoId, uid } }) => {
      const comment = commentsOf(db, photoId).find((each) => each.uid === uid);
      if (!comment || !(samePerson(comment.to, person.name) || may(person, 'arbitrate')))
        throw new Problem('That comment is not yours.');
      saveComment(db, photoId, { ...comment, done: true });
      open.lists.photoChanged(photoId);
    }),

  splits: permitted('arbitrate').query(({ ctx }) => countSplits(ctx.db)),

  setSplit: changing('administer')
    .input(z.object({ photoIds: z.array(id).min(1), split: z.enum(SPLITS).nullable() }))
    .mutation(({ ctx: { db, grader }, input }) => {
      audit(db, grader, { code: 'splits' });
      return setSplit(db, input.photoIds, input.split);
    }),

  drawSplits: changing('administer')
    .input(
      z
        .object({ validation: percent, test: percent })
        .refine(({ validation, test }) => validation + test < 100, 'Leave some photos for training.'),
    )
    .mutation(({ ctx: { db, grader }, input }) => {
      audit(db, grader, { code: 'splits' });
      return drawSplits(db, input);
    }),

  consensus: authored('arbitrate')
    .input(consensusSchema)
    .mutation(({ ctx: { db, open, grader }, input }) => {
      audit(db, grader, { code: 'voted' });
      open.start({ kind: 'consensus', ...input });
    }),

  agreement: notBlind('arbitrate').query(async ({ ctx: { db } }) => {
    const table = agreementTable(db);
    const toSettle: number[] = [];
    for (const photo of allPhotos(db)) {
      await setImmediate();
      table.add(photo);
      if (isDisputed(layerHeads(db, photo.id))) toSettle.push(photo.id);
    }
    return { rows: table.rows(), toSettle };
  }),
});
