import type { Edit } from '../../../shared/annotation/sheet.ts';
import type { ToolContext, Pointer, Tool } from './tool.ts';

export interface Drag {
  move: (at: Pointer) => void;
  /** What the drag comes to, if anything. */
  end: () => { action: string; edit: Edit } | null;
  draw?: Tool['draw'];
}

/** The press, drag and release that most tools are. `start` gives null to turn a press down. */
export function dragTool(
  context: ToolContext,
  start: (at: Pointer) => Drag | null,
  draw?: Tool['draw'],
): Tool {
  let drag: Drag | null = null;
  return {
    busy: () => drag !== null,
    down(at) {
      drag = start(at);
      // So that a click without a move takes effect too.
      drag?.move(at);
    },
    move: (at) => drag?.move(at),
    up(at) {
      if (!drag) return;
      drag.move(at);
      const result = drag.end();
      drag = null;
      if (result) context.commit(result.action, result.edit);
      else context.cancel();
    },
    cancel() {
      drag = null;
      context.cancel();
    },
    draw: (...args) => (drag?.draw ?? draw)?.(...args),
  };
}
