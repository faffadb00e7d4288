// The decision on one layer, in the words that the editor, Compare and the history all show.
import type { Decision, DecisionState } from '../decisions/decide.ts';
import { basisFor, maskDecision, maskId, type MaskOpinion } from '../decisions/masks.ts';
import { describePassedOver, STATE_NAMES } from '../decisions/wording.ts';
import type { Layer } from '../layers.ts';
import { sameOwner, type LayerHead } from './layerHead.ts';
import { ownerOf, workToSettle, type Editing } from './owner.ts';

export interface LayerStatus {
  state: DecisionState;
  /** The state, and whose work it is about. */
  summary: string;
  /** Each piece of work that is not in force, with the reason. */
  passedOver: string[];
}

export interface NextStep {
  text: string;
  /** The action that makes the layer final. Unset if it needs only a first approval, or waits for someone else. */
  remedy?: 'approveAgain' | 'consensus';
}

const names = (work: readonly { annotator: string }[]): string =>
  new Intl.ListFormat('en-GB').format(work.map(({ annotator }) => annotator));

export function layerStatus(heads: readonly LayerHead[], layer: Layer): LayerStatus {
  const { state, inForce, agreeing, passedOver } = maskDecision(heads, layer);
  const differing = passedOver
    .filter(({ reason }) => reason === 'disputed')
    .map(({ author }) => ({ annotator: author }));
  const onLayer = heads.filter((head) => head.layer === layer);
  const whose = {
    final: inForce?.role === 'consensus' ? [inForce] : agreeing,
    inProgress: onLayer.filter(({ approved }) => !approved),
    disputed: differing,
    outOfDate: onLayer.filter(({ role }) => role === 'consensus'),
    none: [],
  }[state];
  return {
    state,
    summary: state === 'none' ? 'Nothing saved yet' : `${STATE_NAMES[state]}: ${names(whose)}`,
    passedOver: passedOver.map(describePassedOver),
  };
}

function whenFinal(
  { inForce, agreeing }: Decision<MaskOpinion>,
  own: LayerHead | undefined,
  inView: LayerHead | undefined,
  { role }: Editing,
): NextStep {
  if (own && agreeing.some((each) => sameOwner(each, own)))
    return { text: 'Exports, training and scores use this mask.' };
  if (role === 'consensus')
    return { text: 'This layer needs no consensus. Approve one only to overrule that mask.' };
  const other = inView?.digest === inForce?.digest ? '' : ', and is not the mask in view';
  if (inForce?.role === 'consensus')
    return { text: `The consensus is in force${other}. Changing your layer will put it out of date.` };
  if (inForce?.role === 'imported')
    return { text: 'The imported mask is in force. To correct it, edit this layer and approve it.' };
  return {
    text: `The mask of ${names(agreeing)} is in force${other}. If you approve a different one, the two need a consensus.`,
  };
}

/** The work on the layer that differs from an approved mask, and came or changed after the approval. */
function newSince(approved: LayerHead, heads: readonly LayerHead[]): LayerHead[] {
  const { layer, digest, basis, madeAt } = approved;
  return heads
    .filter((head) => head.layer === layer && head.digest !== digest)
    .filter((head) => (basis ? !basis.includes(maskId(head)) : head.madeAt > madeAt));
}

export function nextStep(heads: readonly LayerHead[], layer: Layer, editing: Editing): NextStep {
  const decision = maskDecision(heads, layer);
  const owner = ownerOf(editing, layer, heads);
  const onLayer = heads.filter((head) => head.layer === layer);
  const own = onLayer.find((head) => sameOwner(head, owner));
  const consensus = onLayer.find(({ role }) => role === 'consensus');
  const inConsensus = editing.role === 'consensus';

  if (workToSettle(heads, layer).length === 0) {
    if (inConsensus) return { text: 'There is nothing to settle. Annotate this layer under My layers.' };
    const ignored = consensus?.approved ? 'The consensus had no work to settle, so it does not count. ' : '';
    return { text: `${ignored}Correct this layer, then approve it.` };
  }
  const inView = own ?? onLayer.find(({ role }) => role === 'imported');
  if (decision.state === 'final') return whenFinal(decision, own, inView, editing);
  if (decision.state === 'outOfDate' && consensus) {
    const why = `The work of ${names(newSince(consensus, heads))} came or changed after the consensus was approved.`;
    return inConsensus
      ? { text: `${why} Settle the differences, or approve it again as it is.`, remedy: 'approveAgain' }
      : { text: `${why} It must be approved again.`, remedy: 'consensus' };
  }
  if (inConsensus) return { text: 'Settle the differences, then approve the consensus.' };

  if (own?.approved) {
    const again = heads.map((head) => (head === own ? { ...own, basis: basisFor(own, heads) } : head));
    if (maskDecision(again, layer).state === 'final') {
      const why =
        decision.state === 'disputed'
          ? 'A different mask was imported after you approved yours.'
          : `The work of ${names(newSince(own, heads))} changed after your approval, and is not approved yet.`;
      return { text: `${why} Correct your mask, or approve it again to keep it.`, remedy: 'approveAgain' };
    }
  }
  if (decision.state === 'disputed')
    return {
      text: 'The approved masks differ, so none is used until a consensus settles them.',
      remedy: 'consensus',
    };
  if (consensus && !consensus.approved)
    return { text: 'The consensus has been changed, and must be approved.', remedy: 'consensus' };
  return own && !own.approved
    ? { text: 'No mask of this layer is exported until you approve yours.' }
    : { text: 'No mask of this layer is exported until one is approved.' };
}
