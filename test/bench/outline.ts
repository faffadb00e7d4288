// The outline tool against IDRiD's masks, with simulated clicks (docs/accuracy.md).
// Usage: node test/bench/outline.ts FOLDER [tune [SETTING…]]. It tunes on the training photos, and scores on the test photos.
import { mean, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { decidedMasks } from '../../electron/engine/project/layers.ts';
import { loadMap } from '../../electron/engine/project/observations.ts';
import { originalPath } from '../../electron/engine/project/photoFiles.ts';
import { allPhotos } from '../../electron/engine/project/photos.ts';
import { shownPrediction } from '../../electron/engine/project/predictions.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { LESIONS, type LesionClass } from '../../shared/layers.ts';
import { components } from '../../shared/masks/components.ts';
import {
  area,
  EMPTY,
  forEachSpan,
  intersect,
  measure,
  subtract,
  type Mask,
} from '../../shared/masks/mask.ts';
import { LOOKS, type Look } from '../../shared/masks/outlineLooks.ts';
import { proposedMask, sampler } from '../../shared/masks/proposal.ts';
import { correctionAt, wand, wandWindow, type Click, type Scene } from '../../shared/masks/wand.ts';
import { redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';

const [folder, tuning, ...only] = process.argv.slice(2);
/** Of each class on a photo, by lot, so that one crowded photo does not decide the mean. */
const MOST = tuning ? 5 : 40;

/** The point furthest from the edge, as a careful person would click. */
function middleOf(mask: Mask, width: number) {
  const { box } = measure(mask, width);
  const stride = box.width + 2;
  const depth = new Float32Array(stride * (box.height + 2));
  forEachSpan(mask, width, (y, left, right) =>
    depth.fill(1e6, ...[left, right].map((x) => (y - box.y + 1) * stride + x - box.x + 1)),
  );
  for (const way of [1, -1])
    for (let i = way > 0 ? 0 : depth.length - 1; i >= 0 && i < depth.length; i += way)
      if (depth[i])
        depth[i] = Math.min(
          depth[i],
          depth[i - way] + 1,
          depth[i - way * stride] + 1,
          depth[i - way * stride - 1] + 1.4,
          depth[i - way * stride + 1] + 1.4,
        );
  const at = depth.reduce((best, value, i) => (value > depth[best] ? i : best), 0);
  return { x: box.x + (at % stride) - 0.5, y: box.y + Math.floor(at / stride) - 0.5 };
}

interface Lesion {
  scene: Scene;
  truth: Mask;
  first: { x: number; y: number };
}

/** Dice after each of three clicks. Each correction goes to the middle of the largest error. */
function diceByClicks({ scene, truth, first }: Lesion, look?: Look) {
  const { width } = scene.photo;
  const outline = wand(scene, first, look);
  const clicks: Click[] = [];
  return [1, 2, 3].map((count) => {
    const shape = outline(clicks, 0.5);
    const errors =
      count < 3
        ? [subtract(truth, shape), subtract(shape, truth)].flatMap((mask) => components(mask, width))
        : [];
    const worst = errors.reduce((a, b) => (area(b) > area(a) ? b : a), EMPTY);
    const point = worst.length > 0 && middleOf(worst, width);
    if (point) clicks.push(correctionAt(point, shape, width));
    return (2 * area(intersect(shape, truth))) / (area(shape) + area(truth));
  });
}

const path = join(folder, 'idrid');
if (!existsSync(path)) await redfreeJson('import', path, join(DATA, 'idrid', 'A. Segmentation'));
await redfreeJson('run', path);
using project = openProject(path);
const lesions: Record<LesionClass, Lesion[]> = { MA: [], HE: [], EX: [], SE: [] };
for (const photo of allPhotos(project.db).filter(({ split }) => split === (tuning ? 'train' : 'test'))) {
  const green = await sharp(originalPath(path, photo)).extractChannel('green').raw().toBuffer();
  const mapOf = (layer: string) => loadMap(project.db, shownPrediction(project.db, photo.id)?.id ?? 0, layer);
  const vessels = proposedMask(mapOf('VS'), photo, mapOf('VS').threshold);
  const masks = decidedMasks(project.db, photo);
  for (const layer of LESIONS) {
    const chanceAt = sampler(mapOf(layer), photo);
    for (const truth of shuffler(randomLcg(0.5))(components(masks[layer].mask ?? EMPTY, photo.width)).slice(
      0,
      MOST,
    )) {
      const first = middleOf(truth, photo.width);
      const { x, y, width, height } = wandWindow(first, layer, photo);
      const rows = Array.from({ length: height }, (_, row) =>
        green.subarray((y + row) * photo.width + x).subarray(0, width),
      );
      lesions[layer].push({
        truth,
        first,
        scene: { layer, photo, green: Buffer.concat(rows), vessels, chanceAt },
      });
    }
  }
}

const withoutModel = (lesion: Lesion): Lesion => ({
  ...lesion,
  scene: { ...lesion.scene, chanceAt: undefined, vessels: EMPTY },
});
function score(some: Lesion[], look?: Look) {
  const all = some.map((lesion) => diceByClicks(lesion, look));
  return [0, 2].map((click) => Number(mean(all, (each) => each[click])?.toFixed(3)));
}

/** One setting at a time. A third of the lesions are tried without the model, as under Blank start. */
function tune(layer: LesionClass) {
  const some = lesions[layer].map((lesion, i) => (i % 3 ? lesion : withoutModel(lesion)));
  const worth = (look: Look) => score(some, look).reduce((one, three) => one + 2 * three);
  let best = { look: LOOKS[layer], worth: worth(LOOKS[layer]) };
  for (const step of [1.5, 1.2])
    for (const key of (only.length > 0 ? only : Object.keys(best.look)) as (keyof Look)[])
      for (const factor of [step, 1 / step]) {
        const before = best;
        for (;;) {
          const look = { ...best.look, [key]: Number((best.look[key] * factor).toPrecision(2)) };
          const tried = { look, worth: look[key] ? worth(look) : 0 };
          if (tried.worth < best.worth + 0.002) break;
          best = tried;
        }
        if (best !== before) break;
      }
  console.log(layer, JSON.stringify(best.look));
  return best.look;
}

for (const layer of LESIONS) {
  const look = tuning ? tune(layer) : undefined;
  const some = lesions[layer];
  console.log(layer, {
    lesions: some.length,
    model: score(some, look),
    blank: score(some.map(withoutModel), look),
  });
}
