// Mask R-CNN's instances against the U-Net's patches, on IDRiD part A (docs/methods.md).
// Usage: node test/bench/instances.ts validation|test
import { greatest, mean, sum } from 'd3-array';
import { observe } from '../../electron/engine/analysis/observe.ts';
import { squareField } from '../../electron/engine/imaging/fields.ts';
import { estimate } from '../../electron/engine/learning/statistics.ts';
import type { Edges } from '../../electron/engine/methods/maskRcnn/boxes.ts';
import { bundledDetector, Detector, INPUT, KINDS } from '../../electron/engine/methods/maskRcnn/detector.ts';
import { outlineOf } from '../../electron/engine/methods/maskRcnn/outlines.ts';
import { loadNetworks } from '../../electron/engine/networks/network.ts';
import { withInterval } from '../../shared/evaluation.ts';
import { toCrop } from '../../shared/geometry.ts';
import { components } from '../../shared/masks/components.ts';
import { area, intersect, measure, type Mask } from '../../shared/masks/mask.ts';
import { confidences, proposedPatches } from '../../shared/masks/proposal.ts';
import { bundled } from '../support/unseenCamera.ts';
import { idridOutlined } from './outlined.ts';

const FINDERS = ['U-Net', 'U-Net, scored by the second stage', 'Mask R-CNN'] as const;
type Finder = (typeof FINDERS)[number];

interface Found {
  confidence: number;
  /** With each true lesion that it touches. */
  overlaps: { lesion: number; iou: number }[];
}
type Scored = { lesions: number } & Record<Finder, Found[]>;

function against(truth: Mask[], mask: Mask, confidence: number): Found {
  const overlaps = truth.flatMap((lesion, n) => {
    const apart = lesion[0] > mask[mask.length - 1] || mask[0] > lesion[lesion.length - 1];
    const shared = apart ? 0 : area(intersect(lesion, mask));
    return shared > 0 ? { lesion: n, iou: shared / (area(lesion) + area(mask) - shared) } : [];
  });
  return { confidence, overlaps };
}

/** The surest first. Each true lesion is matched once. */
function matched(photos: Scored[], finder: Finder, least: number) {
  return photos
    .flatMap((photo) => {
      const taken = new Set<number>();
      return photo[finder]
        .toSorted((a, b) => b.confidence - a.confidence)
        .map(({ confidence, overlaps }) => {
          const free = overlaps.filter(({ lesion, iou }) => iou >= least && !taken.has(lesion));
          const best = greatest(free, ({ iou }) => iou);
          if (best) taken.add(best.lesion);
          return { confidence, hit: best !== undefined, touches: overlaps.length > 0 };
        });
    })
    .sort((a, b) => b.confidence - a.confidence);
}

/** The area under the precision-recall curve, with precision made to fall, as in PASCAL VOC. */
function averagePrecision(photos: Scored[], finder: Finder, least: number) {
  const calls = matched(photos, finder, least);
  let hits = 0;
  const precisions = calls.map(({ hit }, n) => (hits += Number(hit)) / (n + 1));
  for (let n = precisions.length - 2; n >= 0; n--) precisions[n] = Math.max(precisions[n], precisions[n + 1]);
  return sum(calls, ({ hit }, n) => (hit ? precisions[n] : 0)) / sum(photos, ({ lesions }) => lesions);
}

/** False marks a photo, by the time that this many lesions have been touched. */
function falseMarks(photos: Scored[], finder: Finder, wanted: number) {
  let found = 0;
  let wrong = 0;
  for (const { hit, touches } of matched(photos, finder, 0)) {
    wrong += Number(!touches);
    if ((found += Number(hit)) >= wanted) return wrong / photos.length;
  }
  return NaN;
}

const networks = await loadNetworks(bundled);
using detector = await Detector.load(bundledDetector());
const photos: { patient: string; kinds: Scored[] }[] = [];
for (const { name, open, truth } of idridOutlined(process.argv[2] === 'test' ? 'test' : 'validation')) {
  const photo = await open();
  const layers = (await observe(photo, networks)).segmentation?.layers ?? [];
  const pyramid = await detector.pyramidOf(await squareField(photo, INPUT.size));
  const instances = detector.instancesIn(pyramid);
  const kinds: Scored[] = [];
  for (const [k, kind] of KINDS.entries()) {
    const lesions = components(await truth(kind), photo.width);
    const [map] = layers.filter(({ layer }) => layer === kind);
    const patches = proposedPatches(map, photo, map.threshold);
    const peaks = confidences(map, photo, patches);
    const boxes = patches.map((patch): Edges => {
      const { x, y, width, height } = measure(patch, photo.width).box;
      const [from, to] = [
        { x, y },
        { x: x + width, y: y + height },
      ].map((at) => toCrop(at, map.square, INPUT.size));
      return [from.x, from.y, to.x, to.y];
    });
    const second = detector.classify(pyramid, boxes);
    kinds.push({
      lesions: lesions.length,
      'U-Net': patches.map((patch, n) => against(lesions, patch, peaks[n])),
      'U-Net, scored by the second stage': patches.map((patch, n) =>
        against(lesions, patch, second[n].chances[k]),
      ),
      'Mask R-CNN': instances
        .filter((each) => each.kind === kind)
        .map((each) => against(lesions, outlineOf(each, map.square, photo), each.confidence)),
    });
  }
  photos.push({ patient: name, kinds });
}

const ofKind = (some: typeof photos, k: number) => some.map(({ kinds }) => kinds[k]);
for (const finder of FINDERS) {
  const precisions = [0.35, 0.5, 0.75].map((least) =>
    estimate(
      photos,
      (some) => mean(KINDS, (_, k) => averagePrecision(ofKind([...some], k), finder, least)) ?? null,
    ),
  );
  console.log(
    `${finder}: mAP at 0.35, 0.5 and 0.75:`,
    precisions.map((each) => each && withInterval(each)).join('; '),
  );
  for (const [k, kind] of KINDS.entries()) {
    const all = matched(ofKind(photos, k), 'U-Net', 0).filter(({ hit }) => hit).length;
    const marks = [0.8, 0.9, 0.97].map((share) =>
      falseMarks(ofKind(photos, k), finder, share * all).toFixed(1),
    );
    console.log(
      `  ${kind}: false marks a photo at 80%, 90% and 97% of what the U-Net finds: ${marks.join(', ')}`,
    );
  }
}
