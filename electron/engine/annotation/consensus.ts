// Makes one photo's consensus by a vote.
import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { CONSENSUS, type LayerHead } from '../../../shared/annotation/layerHead.ts';
import { settle, type Settlement } from '../../../shared/annotation/settle.ts';
import { sameBasis } from '../../../shared/annotation/sheet.ts';
import {
  MOST_VOTERS,
  VOTE_METHODS,
  type APPROVALS,
  type VoteMethod,
} from '../../../shared/annotation/vote.ts';
import { basisFor, isVoter } from '../../../shared/decisions/masks.ts';
import type { Layer } from '../../../shared/layers.ts';
import { difference, EMPTY, sameMask, union, unionAll } from '../../../shared/masks/mask.ts';
import { samePerson } from '../../../shared/people.ts';
import { landmarksIn } from '../../../shared/screening/fields.ts';
import { assigneesOf, commentsOf } from '../project/assignments.ts';
import { appendRevisions, historyOf, layersOf, type StoredLayer } from '../project/layers.ts';
import { layerTableOf } from '../project/ownLayers.ts';
import type { PhotoRecord } from '../project/photos.ts';
import { shownPrediction } from '../project/predictions.ts';
import { designOf } from '../project/studyDesign.ts';

export interface ConsensusRequest {
  method: VoteMethod;
  /** Which layers to approve. With `all`, the vote decides the disputes too. */
  approve: (typeof APPROVALS)[number];
}

/** `waiting`: someone has yet to approve it. `byHand`: a person has worked on its consensus, which a vote never overwrites. */
export type LayerResult = { layer: Layer } & (
  { left: 'waiting' | 'byHand' } | { disputes: number; small: number; approved: boolean }
);

/** No person can have such a name. */
const authorFor = (method: VoteMethod): string => `${CONSENSUS} by ${VOTE_METHODS[method]}`;

function store(
  db: Database,
  photo: PhotoRecord,
  layer: Layer,
  all: StoredLayer[],
  made: Settlement,
  method: VoteMethod,
  approved: boolean,
): void {
  const key = { layer, role: 'consensus', annotator: CONSENSUS } as const;
  const before = all.find((each) => each.layer === layer && each.role === 'consensus');
  const basis = basisFor(key, all);
  const touched = approved ? union(made.settled, unionAll(made.disputes)) : made.settled;
  const stands =
    before?.approved === approved &&
    sameMask(before.mask, made.mask) &&
    (approved ? sameBasis(before.basis, basis) : sameMask(before.touched, touched));
  if (stands) return;
  const assisted = all.some((each) => each.layer === layer && each.origin === 'proposal');
  appendRevisions(db, photo.id, { ...key, origin: assisted ? 'proposal' : 'blank' }, [
    {
      uid: randomUUID(),
      author: authorFor(method),
      madeAt: new Date().toISOString(),
      action: `Made by ${VOTE_METHODS[method]}`,
      mask: difference(before?.mask ?? EMPTY, made.mask),
      touched: difference(before?.touched ?? EMPTY, touched),
      threshold: null,
      approved,
      basis,
    },
  ]);
}

/** A result for each layer on which two or more masks differ. */
export function voteOnPhoto(
  db: Database,
  photo: PhotoRecord,
  { method, approve }: ConsensusRequest,
): LayerResult[] {
  const all = layersOf(db, photo);
  const ballots = all.filter(isVoter);
  const design = designOf(db);
  const table = layerTableOf(db);
  const { disc } = landmarksIn(shownPrediction(db, photo.id)?.findings ?? null);
  const voting = { method, table, photo, discDiameter: disc?.diameter, smallest: design.smallestDispute };
  const sentBack = commentsOf(db, photo.id).some(({ done }) => !done);
  const isMissing = (layer: Layer, own: LayerHead[]): boolean =>
    design.layers.includes(layer) &&
    assigneesOf(db, photo.id).some((name) => !own.some(({ annotator }) => samePerson(annotator, name)));

  return db.transaction(() =>
    Object.keys(table).flatMap((layer): LayerResult[] => {
      const own = ballots.filter((each) => each.layer === layer);
      if (new Set(own.map(({ digest }) => digest)).size < 2) return [];
      const history = historyOf(db, photo.id, { layer, role: 'consensus', annotator: CONSENSUS });
      if (own.length > MOST_VOTERS || history.some(({ author }) => !author.startsWith(`${CONSENSUS} by `)))
        return [{ layer, left: 'byHand' }];
      if (sentBack || isMissing(layer, own) || own.some(({ approved }) => !approved))
        return [{ layer, left: 'waiting' }];
      const made = settle(layer, ballots, voting);
      const approved = approve === 'all' || (approve === 'undisputed' && made.disputes.length === 0);
      store(db, photo, layer, all, made, method, approved);
      return [{ layer, disputes: made.disputes.length, small: made.small, approved }];
    }),
  )();
}
