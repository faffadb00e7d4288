import { Brush, Crosshair, Ellipse, Eraser, Lasso, MousePointer2, Pentagon, WandSparkles } from '@lucide/vue';
import type { Component } from 'vue';
import { brush } from './brush.ts';
import { ellipse } from './ellipse.ts';
import { fovea } from './fovea.ts';
import { lasso } from './lasso.ts';
import { polygon } from './polygon.ts';
import { select } from './select.ts';
import type { ToolContext, Tool } from './tool.ts';
import { wand } from './wand.ts';

const SUBTRACT = 'Alt or the right button subtracts.';

export const TOOLS = {
  Select: {
    key: 'V',
    icon: MousePointer2,
    make: select,
    hint: 'Click or box lesions. Delete removes them; a layer’s key moves them there.',
  },
  Brush: { key: 'B', icon: Brush, make: brush, hint: 'Paint over a lesion. Alt or the right button erases.' },
  Eraser: {
    key: 'E',
    icon: Eraser,
    make: (context) => brush(context, true),
    hint: 'Erases from the active layer only.',
  },
  Outline: {
    key: 'W',
    icon: WandSparkles,
    make: wand,
    hint: 'Click a lesion; drag right for more. Shift-click what it has wrongly left out or taken in.',
  },
  Lasso: { key: 'L', icon: Lasso, make: lasso, hint: `Draw round a lesion. ${SUBTRACT}` },
  Polygon: { key: 'P', icon: Pentagon, make: polygon, hint: `Click the corners, then Enter. ${SUBTRACT}` },
  Ellipse: {
    key: 'O',
    icon: Ellipse,
    make: ellipse,
    hint: 'Drag from the centre; Shift makes a circle. It replaces the disc.',
  },
  Fovea: { key: 'Y', icon: Crosshair, make: fovea, hint: 'Click or drag to place the fovea.' },
} satisfies Record<
  string,
  { key: string; icon: Component; make: (context: ToolContext) => Tool; hint: string }
>;

export type ToolName = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];
