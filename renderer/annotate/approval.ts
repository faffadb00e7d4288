// Approving layers in the editor, and what stands in the way.
import { accept, approve, inTurn, withdrawApproval } from '../../shared/annotation/sheet.ts';
import type { Layer } from '../../shared/layers.ts';
import { unionAll } from '../../shared/masks/mask.ts';
import { useLayers } from '../stores/layers.ts';
import type { PhotoEditor } from './photoEditor.ts';

const listed = (layers: readonly Layer[]): string => layers.map(useLayers().lowerName).join(', ');

/** Approves those of the layers that are not approved yet. Approving one again is a separate, deliberate act. */
export function approveLayers(editor: PhotoEditor, chosen: readonly Layer[]): void {
  const { layers } = editor.sheet;
  const waiting = chosen.filter((layer) => !layers[layer].approved);
  const skipped = waiting.filter((layer) => editor.hasNothingToSettle(layer));
  const approving = waiting.filter((layer) => !skipped.includes(layer));
  const disputed = editor.inConsensus && approving.find((layer) => editor.differences(layer).length > 0);
  if (disputed) {
    editor.say(`${editor.table[disputed].name}: settle the differences first.`);
    return;
  }
  if (!editor.commit('Approved', inTurn(...approving.map((layer) => approve(layer, editor.basisOf(layer))))))
    return;
  const empty = approving.filter((layer) => layers[layer].mask.length === 0);
  const sentences = [
    approving.length > 1 && `Approved ${approving.length} layers.`,
    empty.length > 0 && `An empty layer is approved as "none here": ${listed(empty)}.`,
    skipped.length > 0 && `Nobody has annotated these, so there is nothing to settle: ${listed(skipped)}.`,
  ].filter(Boolean);
  if (sentences.length > 0) editor.say(sentences.join(' '));
}

export function toggleApproval(editor: PhotoEditor, layer: Layer): void {
  if (editor.sheet.layers[layer].approved) editor.commit('Approval withdrawn', withdrawApproval(layer));
  else approveLayers(editor, [layer]);
}

/** Keeps the layer as it is, whatever has arrived since it was approved. */
export function approveAgain(editor: PhotoEditor, layer: Layer): void {
  const reopened = editor.inConsensus ? editor.differences(layer) : [];
  const settle = accept(layer, unionAll(reopened.map(({ mask }) => mask)));
  editor.commit('Approved again', inTurn(settle, approve(layer, editor.basisOf(layer))));
}
