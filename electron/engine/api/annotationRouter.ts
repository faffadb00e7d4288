import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { COVERAGE_GRID } from '../../../shared/annotation/coverage.ts';
import { ORIGINS, ROLES } from '../../../shared/annotation/layerHead.ts';
import { ownerOf, workToSettle } from '../../../shared/annotation/owner.ts';
import { samePoint } from '../../../shared/annotation/sheet.ts';
import type { Point } from '../../../shared/geometry.ts';
import { decoded, encoded, fromRunLengths, toRunLengths } from '../../../shared/masks/coding.ts';
import { samePerson } from '../../../shared/people.ts';
import { blindnessOn, isOwnLayer } from '../annotation/blinding.ts';
import { Problem } from '../problem.ts';
import { changedSinceConsensus, wasEverApproved, withBases } from '../project/approvals.ts';
import { addCellsSeen, cellsSeen } from '../project/coverage.ts';
import { addLandmark, finalLandmark, landmarksOf } from '../project/landmarks.ts';
import {
  appendRevisions,
  historyOf,
  layerHeads,
  layersOf,
  revisionsOf,
  stateAfter,
} from '../project/layers.ts';
import { layerTableOf } from '../project/ownLayers.ts';
import { getPhoto } from '../project/photos.ts';
import { changeSchema, pointSchema, runLengths } from '../project/revisionSchema.ts';
import { authorOf, demand } from './caller.ts';
import { id, personName } from './inputs.ts';
import { permitted, router } from './trpc.ts';

const layerKey = z.object({ photoId: id, layer: z.string(), role: z.enum(ROLES), annotator: z.string() });
const byAuthor = z.object({ photoId: id, author: personName });

const gesture = byAuthor.extend({
  role: z.enum(['annotator', 'consensus']),
  layers: z.array(
    z.object({
      layer: z.string(),
      origin: z.enum(ORIGINS),
      /** How many revisions the page believes the layer to have. */
      base: z.int().min(0),
      revisions: z.array(changeSchema).min(1),
    }),
  ),
  fovea: pointSchema.nullable().optional(),
  /** Where the page believes the author's fovea to be. */
  foveaBefore: pointSchema.nullable().optional(),
});

/** Where this author put the fovea, and where anyone else did. */
function foveasOf(db: Database, photoId: number, author: string): Record<'own' | 'others', Point | null> {
  const { own = [], others = [] } = Object.groupBy(landmarksOf(db, photoId), (mark) =>
    samePerson(author, mark.author) ? 'own' : 'others',
  );
  return { own: finalLandmark(own, 'fovea'), others: finalLandmark(others, 'fovea') };
}

const HIDDEN = "The study is blind, so other people's work on this photo is hidden from you.";

const ofVisibleLayer = permitted('annotate')
  .input(layerKey)
  .use(({ ctx: { db, person }, input, next }) => {
    if (blindnessOn(db, input.photoId, person).others && !isOwnLayer(input, person.name))
      throw new Problem(HIDDEN);
    return next();
  });

export const annotationRouter = router({
  layers: permitted('annotate')
    .input(z.object({ photoId: id, author: z.string() }))
    .query(({ ctx: { db, person }, input: { photoId, ...input } }) => {
      const author = person.role ? (person.name ?? '') : input.author;
      const photo = getPhoto(db, photoId);
      const blind = blindnessOn(db, photoId, person);
      const layers = layersOf(db, photo).filter((layer) => !blind.others || isOwnLayer(layer, person.name));
      const foveas = foveasOf(db, photoId, author);
      return {
        layers: layers.map((layer) => {
          const changed = layer.role === 'consensus' ? changedSinceConsensus(db, photo, layer, layers) : null;
          return {
            ...encoded(layer),
            everApproved: wasEverApproved(db, photoId, layer),
            changedSince: changed && toRunLengths(changed),
          };
        }),
        ownFovea: foveas.own,
        othersFovea: blind.others ? null : foveas.others,
        seen: toRunLengths(cellsSeen(db, photoId, author)),
      };
    }),

  /** Stores a gesture whole or not at all. It is on the disk by the time that this answers. */
  save: permitted('annotate')
    .input(gesture)
    .mutation(({ ctx, input }) => {
      const { db, open, workstation, window } = ctx;
      const { photoId, role, fovea, foveaBefore } = input;
      const author = authorOf(ctx, input.author);
      if (role === 'consensus') demand(ctx.person, 'arbitrate');
      const photo = getPhoto(db, photoId);
      const heads = layerHeads(db, photoId);
      const table = layerTableOf(db);
      if (!input.layers.every(({ layer }) => Object.hasOwn(table, layer)))
        throw new Problem('That layer has been removed from the project.');
      const blind = blindnessOn(db, photoId, ctx.person);
      if (role === 'consensus' && blind.others) throw new Problem(HIDDEN);
      const alone = input.layers.find(({ layer }) => workToSettle(heads, layer).length === 0);
      if (role === 'consensus' && alone)
        throw new Problem(
          `${table[alone.layer].name}: nobody has annotated this layer, so there is nothing for a consensus to settle.`,
        );
      const histories = input.layers.map((change) => {
        const key = { layer: change.layer, ...ownerOf({ role, author }, change.layer, heads) };
        return { change, key, history: historyOf(db, photoId, key) };
      });
      // A page sends a gesture again if the answer was lost.
      if (histories.some(({ change, history }) => history.at(change.base)?.uid === change.revisions[0].uid))
        return 'saved';
      if (histories.some(({ change, history }) => history.length !== change.base)) return 'conflict';
      if (fovea !== undefined && foveaBefore !== undefined) {
        const { own } = foveasOf(db, photoId, author);
        if (histories.length === 0 && samePoint(own, fovea)) return 'saved';
        if (!samePoint(own, foveaBefore)) return 'conflict';
      }

      const madeAt = new Date().toISOString();
      db.transaction(() => {
        for (const { change, key } of histories) {
          const revisions = change.revisions.map((each) => ({ ...decoded(each, photo), author, madeAt }));
          appendRevisions(
            db,
            photoId,
            { ...key, origin: change.origin },
            withBases(db, photo, key, revisions),
          );
        }
        if (fovea !== undefined) addLandmark(db, photoId, { kind: 'fovea', author, point: fovea });
      })();
      open.lists.photoChanged(photoId);
      workstation.emit({ type: 'layers', photoId, window });
      return 'saved';
    }),

  history: ofVisibleLayer.query(({ ctx, input }) => historyOf(ctx.db, input.photoId, input)),

  /** The layer as it was after its first `count` revisions. */
  revision: ofVisibleLayer
    .input(z.object({ count: z.int().positive() }))
    .query(({ ctx: { db }, input }) =>
      encoded(stateAfter(revisionsOf(db, getPhoto(db, input.photoId), input).slice(0, input.count))),
    ),

  markSeen: permitted('annotate')
    .input(byAuthor.extend({ cells: runLengths }))
    .mutation(({ ctx, input }) => {
      addCellsSeen(
        ctx.db,
        input.photoId,
        authorOf(ctx, input.author),
        fromRunLengths(input.cells, COVERAGE_GRID),
      );
    }),
});
