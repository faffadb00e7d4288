// Which mask of one layer is in force on a photo.
import type { LayerHead } from '../annotation/layerHead.ts';
import type { Layer } from '../layers.ts';
import { IMPORTED } from '../people.ts';
import { alsoPassingOver, because, decide, type Decision, type Opinion } from './decide.ts';

export const SECOND_OBSERVER = `${IMPORTED} second observer`;

const KINDS = { annotator: 'person', imported: 'import', consensus: 'ruling' } as const;

export type MaskOpinion<Head extends LayerHead = LayerHead> = Head & Opinion;

/** Identifies a mask in an approval's `basis`. */
export const maskId = ({ annotator, digest }: Pick<LayerHead, 'annotator' | 'digest'>): string =>
  `${annotator} ${digest}`;

/** The `basis` for an approval made now: the ids of the layer's other masks. */
export function basisFor(
  own: Pick<LayerHead, 'layer' | 'role' | 'annotator'>,
  heads: readonly LayerHead[],
): string[] {
  return heads
    .filter(({ layer }) => layer === own.layer)
    .filter(({ role, annotator }) => role !== own.role || annotator !== own.annotator)
    .map(maskId);
}

/** `heads` are everyone's layers of the photo. */
export function maskDecision<Head extends LayerHead>(
  heads: readonly Head[],
  layer: Layer,
): Decision<MaskOpinion<Head>> {
  const opinions = heads
    .filter((head) => head.layer === layer)
    .map((head) => ({ ...head, id: maskId(head), author: head.annotator, kind: KINDS[head.role] }));
  // A data set's second observer is there to be compared with, and is no rival to its ground truth.
  const observers = opinions.filter(({ author }) => author.startsWith(SECOND_OBSERVER));
  // An edit that was undone still leaves a stored layer, which must not block anyone's finished work.
  const idle = opinions.filter(({ worked }) => !worked);
  const counted = opinions.filter((each) => !observers.includes(each) && !idle.includes(each));
  const same = (a: LayerHead, b: LayerHead): boolean => a.digest === b.digest;
  if (counted.every(({ kind }) => kind === 'ruling')) return decide(opinions, same);
  return alsoPassingOver(decide(counted, same), [
    ...because('secondObserver', observers),
    ...because('notApproved', idle),
  ]);
}

/** Whether every agreeing mask began from the model's proposal, which inflates that model's score. */
export const beganFromProposal = ({ agreeing }: Decision<MaskOpinion>): boolean =>
  agreeing.every(({ origin }) => origin === 'proposal');

/** Whether this mask has a say in a consensus by vote. */
export const isVoter = ({ role, worked, annotator }: LayerHead): boolean =>
  role !== 'consensus' && worked && !annotator.startsWith(SECOND_OBSERVER);

export const isDisputed = (heads: readonly LayerHead[]): boolean =>
  heads.some(({ layer }) => ['disputed', 'outOfDate'].includes(maskDecision(heads, layer).state));
