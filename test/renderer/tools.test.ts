import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TOOL_NAMES, TOOLS, type ToolName } from '../../renderer/canvas/tools/index.ts';
import type { ToolContext, Pointer } from '../../renderer/canvas/tools/tool.ts';
import { Draft } from '../../shared/annotation/draft.ts';
import { paint } from '../../shared/annotation/sheet.ts';
import { BUILT_IN, BUILT_IN_LAYERS, type Layer } from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import { area, contains, EMPTY, measure, subtract, type Mask } from '../../shared/masks/mask.ts';
import { blankSheet, rectangle } from '../support/masks.ts';

const size = { width: 300, height: 300 };
const box = (x: number, y: number, width: number, height: number) => rectangle(x, y, width, height, size);
/** A dark spot at (50, 50), half as deep at a radius of 5, and a bright one at (200, 50). */
const spot = (x: number, y: number, cx: number) =>
  40 * 0.5 ** (((x + 0.5 - cx) ** 2 + (y + 0.5 - 50) ** 2) / 25);
const greenAt = (x: number, y: number) => 100 - spot(x, y, 50) + spot(x, y, 200);

function editorWith({
  layer = 'HE',
  brushWidth = 1,
  locked = false,
}: { layer?: Layer; brushWidth?: number; locked?: boolean } = {}) {
  const actions: string[] = [];
  const draft = new Draft(blankSheet(), ({ action }) => actions.push(action));
  const context: ToolContext = {
    size,
    table: BUILT_IN,
    chances: () => undefined,
    layer,
    brushWidth,
    selection: [],
    get sheet() {
      return draft.sheet;
    },
    mayEdit: () => !locked,
    pickable: () => [...BUILT_IN_LAYERS],
    green: ({ x, y, width, height }) =>
      Array.from({ length: width * height }, (_, i) => greenAt(x + (i % width), y + Math.floor(i / width))),
    preview: (edit) => draft.preview(edit),
    commit: (action, edit) => draft.commit(action, edit),
    cancel: () => draft.cancel(),
    say: () => undefined,
  };
  const at = ([x, y]: number[], keys: Partial<Pointer> = {}): Pointer => ({
    x,
    y,
    pixel: 1,
    subtract: false,
    shift: false,
    ...keys,
  });
  function drag(
    name: ToolName,
    path: number[][],
    keys: Partial<Pointer> = {},
    tool = TOOLS[name].make(context),
  ) {
    tool.down(at(path[0], keys));
    for (const point of path.slice(1)) tool.move(at(point, keys));
    tool.up(at(path[path.length - 1], keys));
    return draft.sheet.layers[layer].mask;
  }
  return { context, draft, actions, at, drag };
}

test('a click with the finest brush paints the one pixel under it, and the eraser takes it away', () => {
  const { drag } = editorWith();
  expect(drag('Brush', [[7.9, 3.1]])).toEqual(box(7, 3, 1, 1));
  expect(drag('Eraser', [[7.1, 3.9]])).toEqual(EMPTY);
});

test('a stroke is unbroken however fast the pointer moves, and is one step', () => {
  const point = fc.array(
    fc.integer({ min: 0, max: 2999 }).map((n) => n / 10),
    { minLength: 2, maxLength: 2 },
  );
  fc.assert(
    fc.property(
      fc.array(point, { minLength: 1, maxLength: 5 }),
      fc.integer({ min: 1, max: 9 }),
      (path, brushWidth) => {
        const { drag, actions } = editorWith({ brushWidth });
        const mask = drag('Brush', path);
        expect(components(mask, size.width)).toHaveLength(1);
        for (const [x, y] of path) expect(contains(mask, { x, y }, size.width)).toBe(true);
        expect(actions).toEqual(['Brush']);
      },
    ),
  );
});

test('a stroke that leaves the photo does not come in at the other side', () => {
  expect(
    measure(
      editorWith({ brushWidth: 9 }).drag('Brush', [
        [5, 20],
        [-40, 20],
      ]),
      size.width,
    ).box,
  ).toEqual({ x: 0, y: 16, width: 10, height: 9 });
});

test.each(TOOL_NAMES)('%s: Escape leaves no trace, and a locked layer is not changed', (name) => {
  const path = [
    [50, 50],
    [80, 55],
    [70, 90],
  ];
  const { context, draft, actions, at } = editorWith();
  const tool = TOOLS[name].make(context);
  tool.down(at(path[0]));
  for (const point of path) tool.move(at(point));
  expect(tool.busy()).toBe(true);
  tool.cancel();
  tool.up(at(path[2]));
  expect([draft.shown, actions, tool.busy()]).toEqual([blankSheet(), [], false]);
  expect(editorWith({ locked: true }).drag(name, path)).toEqual(EMPTY);
});

test('the lasso and the polygon add and subtract', () => {
  const { context, drag, draft, actions } = editorWith();
  expect(
    drag('Lasso', [
      [10, 10],
      [60, 10],
      [60, 60],
      [10, 60],
    ]),
  ).toEqual(box(10, 10, 50, 50));
  const tool = TOOLS.Polygon.make(context);
  for (const corner of [
    [20, 20],
    [40, 20],
    [99, 99],
  ])
    drag('Polygon', [corner], { subtract: true }, tool);
  tool.back?.();
  for (const corner of [
    [40, 40],
    [20, 40],
    [22, 21],
  ])
    drag('Polygon', [corner], {}, tool);
  expect(draft.sheet.layers.HE.mask).toEqual(subtract(box(10, 10, 50, 50), box(20, 20, 20, 20)));
  expect(actions).toHaveLength(2);
});

test('an ellipse replaces the disc, but a stray click does not', () => {
  const { drag } = editorWith({ layer: 'OD' });
  drag('Ellipse', [
    [40, 40],
    [60, 60],
  ]);
  const disc = drag('Ellipse', [
    [150, 150],
    [190, 180],
  ]);
  expect(measure(disc, size.width).box).toEqual({ x: 110, y: 120, width: 80, height: 60 });
  expect(area(disc) / (Math.PI * 40 * 30)).toBeCloseTo(1, 1);
  expect(
    drag('Ellipse', [
      [20, 20],
      [21, 21],
    ]),
  ).toEqual(disc);
});

test('one click outlines a lesion at half its contrast, and a drag changes that', () => {
  const outline = (layer: Layer, ...path: number[][]) => area(editorWith({ layer }).drag('Outline', path));
  for (const found of [outline('HE', [51, 49]), outline('EX', [199, 50])])
    expect(Math.abs(found - Math.PI * 25)).toBeLessThan(12);
  expect(outline('HE', [51, 49], [140, 49])).toBeGreaterThan(140);
  expect(outline('HE', [51, 49], [-40, 49])).toBeLessThan(40);
  expect([outline('EX', [50, 50]), outline('HE', [150, 200]), outline('HE', [-5, 50])]).toEqual([0, 0, 0]);
});

test('Shift-clicks correct the last outline, a step each, until the layer is changed in another way', () => {
  const { context, draft, drag } = editorWith();
  const tool = TOOLS.Outline.make(context);
  const click = (x: number, shift = true) => drag('Outline', [[x, 50]], { shift }, tool);
  const has = (mask: Mask) => [46, 50, 57].map((x) => contains(mask, { x, y: 50 }, size.width));
  const first = click(50, false);
  expect([first, click(57), click(46)].map(has)).toEqual([
    [true, true, false],
    [true, true, true],
    [false, true, true],
  ]);
  draft.undo();
  draft.undo();
  expect(draft.sheet.layers.HE.mask).toEqual(first);
  expect(has(click(47))).toEqual([true, true, false]);
});

test("the model's chances draw the outline towards its proposal", () => {
  const { context, drag } = editorWith();
  context.chances = () => (x) => (x < 50 ? 255 : 0);
  expect(measure(drag('Outline', [[50, 50]]), size.width).centre.x).toBeLessThan(49);
});

test("a haemorrhage's outline stops at a vessel", () => {
  const { draft, drag } = editorWith();
  draft.commit('', paint('VS', box(52, 0, 2, 99)));
  expect(measure(drag('Outline', [[49, 50]]), size.width).box).toMatchObject({ x: 45, width: 7 });
});

test('a click selects one lesion, the active layer first; a box selects several', () => {
  const { context, draft, drag } = editorWith();
  const dot = box(10, 10, 2, 2);
  const blot = box(8, 8, 10, 10);
  const exudate = box(50, 10, 3, 3);
  for (const edit of [
    paint('MA', dot),
    paint('HE', blot),
    paint('EX', exudate),
    paint('VS', box(0, 30, 99, 2)),
  ])
    draft.commit('', edit);
  drag('Select', [[10.5, 10.5]]);
  expect(context.selection).toEqual([{ layer: 'HE', mask: blot }]);
  drag('Select', [[55, 11]], { shift: true });
  expect(context.selection.map(({ mask }) => mask)).toEqual([blot, exudate]);
  drag('Select', [
    [0, 0],
    [70, 70],
  ]);
  expect(context.selection.map(({ layer }) => layer)).toEqual(['MA', 'HE', 'EX']);
});

test('the fovea follows a drag, and stays on the photo', () => {
  const { drag, draft } = editorWith();
  drag('Fovea', [
    [10, 10],
    [-20, 120],
  ]);
  expect(draft.sheet.fovea).toEqual({ x: 0, y: 120 });
});
