import { z } from 'zod';
import { COVERAGE_GRID } from '../../../shared/annotation/coverage.ts';
import { CONSENSUS, ORIGINS, ROLES } from '../../../shared/annotation/layerHead.ts';
import { LAYERS } from '../../../shared/layers.ts';
import { decoded, encoded, fromRunLengths, toRunLengths } from '../../../shared/masks/coding.ts';
import { addCellsSeen, cellsSeen } from '../project/coverage.ts';
import { addLandmark, finalLandmark, landmarksOf } from '../project/landmarks.ts';
import { appendRevisions, historyOf, layersOf, revisionsOf, stateAfter } from '../project/layers.ts';
import { getPhoto } from '../project/photos.ts';
import { changeSchema, pointSchema, runLengths } from '../project/revisionSchema.ts';
import { id, inProject, personName, router } from './trpc.ts';

const layerKey = z.object({ photoId: id, layer: z.enum(LAYERS), role: z.enum(ROLES), annotator: z.string() });
// The page names the author: it may still be saving work done before the name was changed.
const byAuthor = z.object({ photoId: id, author: personName });

const gesture = byAuthor.extend({
  role: z.enum(['annotator', 'consensus']),
  window: z.string(),
  layers: z.array(
    z.object({
      layer: z.enum(LAYERS),
      origin: z.enum(ORIGINS),
      /** How many revisions the page believes the layer to have. */
      base: z.int().min(0),
      revisions: z.array(changeSchema).min(1),
    }),
  ),
  fovea: pointSchema.nullable().optional(),
});

export const annotationRouter = router({
  layers: inProject
    .input(z.object({ photoId: id, author: z.string() }))
    .query(({ ctx: { db }, input: { photoId, author } }) => {
      const marks = landmarksOf(db, photoId);
      return {
        layers: layersOf(db, getPhoto(db, photoId)).map(encoded),
        ownFovea: finalLandmark(
          marks.filter((mark) => mark.author === author),
          'fovea',
        ),
        othersFovea: finalLandmark(
          marks.filter((mark) => mark.author !== author),
          'fovea',
        ),
        seen: toRunLengths(cellsSeen(db, photoId, author)),
      };
    }),

  /** Stores a gesture whole or not at all. It is on the disk by the time that this answers. */
  save: inProject.input(gesture).mutation(({ ctx: { db, open, workstation }, input }) => {
    const { photoId, author, role } = input;
    const photo = getPhoto(db, photoId);
    const owner = { role, annotator: role === 'consensus' ? CONSENSUS : author };
    const histories = input.layers.map((change) => ({
      change,
      history: historyOf(db, photoId, { ...change, ...owner }),
    }));
    // A page sends a gesture again if the answer was lost.
    if (histories.some(({ change, history }) => history.at(change.base)?.uid === change.revisions[0].uid))
      return 'saved';
    if (histories.some(({ change, history }) => history.length !== change.base)) return 'conflict';

    const madeAt = new Date().toISOString();
    db.transaction(() => {
      for (const { layer, origin, revisions } of input.layers) {
        appendRevisions(
          db,
          photoId,
          { layer, origin, ...owner },
          revisions.map((change) => ({ ...decoded(change, photo), author, madeAt })),
        );
      }
      if (input.fovea !== undefined) addLandmark(db, photoId, { kind: 'fovea', author, point: input.fovea });
    })();
    open.announce(photoId);
    workstation.emit({ type: 'layers', photoId, window: input.window });
    return 'saved';
  }),

  history: inProject.input(layerKey).query(({ ctx, input }) => historyOf(ctx.db, input.photoId, input)),

  /** The layer as it was after its first `count` revisions. */
  revision: inProject
    .input(layerKey.extend({ count: z.int().positive() }))
    .query(({ ctx: { db }, input }) =>
      encoded(stateAfter(revisionsOf(db, getPhoto(db, input.photoId), input).slice(0, input.count))),
    ),

  markSeen: inProject.input(byAuthor.extend({ cells: runLengths })).mutation(({ ctx, input }) => {
    addCellsSeen(ctx.db, input.photoId, input.author, fromRunLengths(input.cells, COVERAGE_GRID));
  }),
});
