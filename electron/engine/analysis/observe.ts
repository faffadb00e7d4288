// Runs the networks on a photo. What they see is kept apart from what the heads conclude, which is quick to redo.
import type { Lesion, RetinaFindings } from '../../../shared/findings.ts';
import type { Size } from '../../../shared/geometry.ts';
import { byKey, LAYERS, LESIONS, type Layer, type LesionClass } from '../../../shared/layers.ts';
import { measure } from '../../../shared/masks/mask.ts';
import { confidences, proposedPatches, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import { networkOf } from '../../../shared/models.ts';
import type { Picture } from '../formats/photo.ts';
import { findRetina, type Crop, type Retina } from '../imaging/retina.ts';
import { chancesOf, featuresOf, type Network, type Networks } from '../networks/network.ts';
import { cropper } from './crops.ts';
import { outlineDisc } from './disc.ts';
import { peakOf, whichEye } from './landmarks.ts';
import { countLesions, countSure, measureLesions } from './measures.ts';
import { settleOverlaps } from './overlaps.ts';
import { edgeSharpness, hasBlindSide, isMonochrome, isPartial, type View } from './quality.ts';
import { segment } from './segment.ts';
import { asCardAsks } from '../imaging/enhancements.ts';
import { isDeepStrictEqual } from 'node:util';

export interface Segmentation {
  photo: Size;
  maps: Record<Layer, ProbabilityMap>;
  thresholds: Record<Layer, number>;
  lesions: Lesion[];
}

export interface SeenRetina extends Pick<RetinaFindings, 'counts' | 'disc' | 'fovea' | 'eye' | 'quality'> {
  view: View;
  /** Of the lesions that the network is sure of. */
  sure: Record<LesionClass, number>;
  features: Float32Array;
}

export type Observation = SeenRetina | { noRetina: string };

export interface Analysis {
  observation: Observation;
  /** Null where there is no retina. */
  segmentation: Segmentation | null;
}

const noRetina = (reason: string): Analysis => ({ observation: { noRetina: reason }, segmentation: null });

function findLesions({ photo, maps, thresholds }: Omit<Segmentation, 'lesions'>): Lesion[] {
  return LESIONS.flatMap((kind) => {
    const patches = proposedPatches(maps[kind], photo, thresholds[kind]);
    const peaks = confidences(maps[kind], photo, patches);
    return patches.map((patch, i) => ({ kind, ...measure(patch, photo.width), confidence: peaks[i] }));
  });
}

function countAtLeast(values: Uint8Array, level: number): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (values[i] >= level) count++;
  return count;
}

function cropsFor(picture: Picture, retina: Retina, networks: Networks): (network: Network) => Promise<Crop> {
  const cropAt = cropper(picture, retina, networks.lesions.card.input.size);
  return ({ card }) => cropAt(card.input.size);
}

/** The grader's input alone, exactly as `observe` makes it. */
export async function graderCrop(picture: Picture, networks: Networks): Promise<Crop | null> {
  const retina = await findRetina(picture);
  return retina && cropsFor(picture, retina, networks)(networks.grader);
}

export async function observe(picture: Picture, networks: Networks): Promise<Analysis> {
  const retina = await findRetina(picture);
  if (retina === null) return noRetina('Nothing in the picture stands out as a field of view.');
  const { square } = retina;
  const cropFor = cropsFor(picture, retina, networks);

  const fieldCrop = await cropFor(networks.field);
  const [heat, [isRetina, isClear, quality, isRightEye]] = await chancesOf([networks.field], fieldCrop);
  const field = networks.field.card.thresholds;
  const [hint, fovea] = [peakOf(heat, 0, field.disc, square), peakOf(heat, 1, field.fovea, square)];
  if (isRetina < field.retina) return noRetina('The picture does not show a retina.');

  const photo = { width: picture.width, height: picture.height };
  const thresholds = byKey(LAYERS, (layer) => networks[networkOf(layer)].card.thresholds[layer]);
  const { map: OD, disc } = await outlineDisc(picture, retina, hint, networks.disc);
  const landmarks = { disc, fovea };
  const vesselCrop = await cropFor(networks.vessels);
  const { vessels, lesions: lesionNetwork } = networks;
  const [VS, MA, HE, EX, SE] = isDeepStrictEqual(vessels.card.input, lesionNetwork.card.input)
    ? await segment([vessels, lesionNetwork], vesselCrop, square)
    : [
        ...(await segment([vessels], await asCardAsks(vesselCrop, vessels.card.input), square)),
        ...(await segment([lesionNetwork], await cropFor(lesionNetwork), square)),
      ];
  const maps = { MA, HE, EX, SE, OD, VS };
  settleOverlaps(maps, thresholds, disc);
  const lesions = findLesions({ photo, maps, thresholds });

  const observation: SeenRetina = {
    ...landmarks,
    eye: whichEye(isRightEye, landmarks),
    quality,
    counts: countLesions(lesions),
    sure: countSure(lesions),
    features: Float32Array.of(
      ...(await featuresOf(networks.grader, await cropFor(networks.grader))),
      ...measureLesions(lesions, landmarks, square),
    ),
    view: {
      retinaWidth: square.side,
      monochrome: isMonochrome(fieldCrop),
      clear: isClear >= field.gradable,
      partial: isPartial(fieldCrop) || hasBlindSide(VS, thresholds.VS * 255),
      landmark: Boolean(disc ?? fovea),
      vesselShare: countAtLeast(VS.values, thresholds.VS * 255) / countAtLeast(vesselCrop.inside, 1),
      sharpness: edgeSharpness(vesselCrop, VS.values, thresholds.VS * 255),
    },
  };
  return { observation, segmentation: { photo, maps, thresholds, lesions } };
}
