// Runs the networks on a photo. What they see is kept apart from what the heads conclude, which is quick to redo.
import type { NoRetinaCause } from '../../../shared/causes.ts';
import { isDeepStrictEqual } from 'node:util';
import type { Lesion, RetinaFindings } from '../../../shared/findings.ts';
import type { Size } from '../../../shared/geometry.ts';
import {
  BUILT_IN,
  BUILT_IN_LAYERS,
  isLesionClass,
  type Layer,
  type LesionClass,
} from '../../../shared/layers.ts';
import { measure } from '../../../shared/masks/mask.ts';
import { confidences, proposedPatches, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Picture } from '../formats/photo.ts';
import { findAperture } from '../imaging/aperture.ts';
import { removeDust, type CameraProfile, type RemovedDust } from '../imaging/dust.ts';
import { asCardAsks } from '../imaging/enhancements.ts';
import { findRetina, type Crop, type Retina } from '../imaging/retina.ts';
import { LESION_MEASURES } from '../networks/features.ts';
import { featuresOf, type Network, type Networks } from '../networks/network.ts';
import { cropper } from './crops.ts';
import { outlineDisc } from './disc.ts';
import { askField } from './field.ts';
import { whichEye } from './landmarks.ts';
import { countLesions, countSure, measureLesions } from './measures.ts';
import { settleOverlaps } from './overlaps.ts';
import { edgeSharpness, hasBlindSide, isMonochrome, isPartial, type View } from './quality.ts';
import { segment } from './segment.ts';

export interface ProposedLayer extends ProbabilityMap {
  layer: Layer;
  threshold: number;
}

export interface Segmentation {
  photo: Size;
  /** Only the layers that these networks propose. */
  layers: ProposedLayer[];
  lesions: Lesion[];
}

export interface SeenRetina extends Pick<RetinaFindings, 'counts' | 'disc' | 'fovea' | 'eye' | 'quality'> {
  view: View;
  /** The number of high-confidence lesions of each class. */
  sure: Record<LesionClass, number>;
  features: Float32Array;
  dust?: RemovedDust;
}

export type Observation = SeenRetina | { noRetina: NoRetinaCause };

export interface Analysis {
  observation: Observation;
  /** Null where there is no retina. */
  segmentation: Segmentation | null;
}

const noRetina = (reason: NoRetinaCause): Analysis => ({
  observation: { noRetina: reason },
  segmentation: null,
});

function findLesions(layers: readonly ProposedLayer[], photo: Size): Lesion[] {
  return layers.flatMap(({ layer: kind, threshold, ...map }) => {
    if (!isLesionClass(kind)) return [];
    const patches = proposedPatches(map, photo, threshold);
    const peaks = confidences(map, photo, patches);
    return patches.map((patch, i) => ({ kind, ...measure(patch, photo.width), confidence: peaks[i] }));
  });
}

function countAtLeast(values: Uint8Array, level: number): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (values[i] >= level) count++;
  return count;
}

type CropFor = (network: Network) => Promise<Crop>;

function cropsFor(picture: Picture, retina: Retina, networks: Networks): CropFor {
  const cropAt = cropper(picture, retina, networks.lesions.card.input.size);
  return ({ card }) => cropAt(card.input.size);
}

async function featuresFrom(
  { grader, encoder }: Networks,
  cropFor: CropFor,
  measures: ArrayLike<number>,
): Promise<Float32Array> {
  return Float32Array.of(
    ...(await featuresOf(grader, await cropFor(grader))),
    ...Array.from(measures),
    ...(encoder ? await featuresOf(encoder, await cropFor(encoder)) : []),
  );
}

async function cleanCrops(
  picture: Picture,
  networks: Networks,
  camera: CameraProfile | null,
): Promise<CropFor | null> {
  if (camera) await removeDust(picture, camera);
  const retina = await findRetina(picture);
  return retina && cropsFor(picture, retina, networks);
}

/** The grading network's input alone, exactly as `observe` makes it. */
export async function graderCrop(
  picture: Picture,
  networks: Networks,
  camera: CameraProfile | null,
): Promise<Crop | null> {
  return (await cleanCrops(picture, networks, camera))?.(networks.grader) ?? null;
}

/** The features alone, with no lesion measured. */
export async function observeFeatures(
  picture: Picture,
  networks: Networks,
  camera: CameraProfile | null,
): Promise<Float32Array | null> {
  const cropFor = await cleanCrops(picture, networks, camera);
  return cropFor && featuresFrom(networks, cropFor, new Float32Array(LESION_MEASURES));
}

/** With a camera's profile, its dust is first taken out of `picture`. */
export async function observe(
  picture: Picture,
  networks: Networks,
  camera: CameraProfile | null = null,
): Promise<Analysis> {
  const dust = camera && (await removeDust(picture, camera));
  const retina = await findRetina(picture);
  if (retina === null) return noRetina('noField');
  const { square } = retina;
  const cropFor = cropsFor(picture, retina, networks);

  const fieldCrop = await cropFor(networks.field);
  const field = await askField(networks.field, fieldCrop, square);
  // A dense cataract or a detachment can leave nothing that looks like a retina, and must not lose its referral.
  if (!field.isRetina && (await findAperture(picture)) === 'no rim') return noRetina('notRetina');

  const { map: OD, disc } = await outlineDisc(picture, retina, field, networks.disc);
  const landmarks = { disc, fovea: field.fovea };
  const vesselCrop = await cropFor(networks.vessels);
  const { vessels, lesions: lesionNetwork } = networks;
  const maps: Record<string, ProbabilityMap> = isDeepStrictEqual(vessels.card.input, lesionNetwork.card.input)
    ? { OD, ...(await segment([vessels, lesionNetwork], vesselCrop, square)) }
    : {
        OD,
        ...(await segment([vessels], await asCardAsks(vesselCrop, vessels.card.input), square)),
        ...(await segment([lesionNetwork], await cropFor(lesionNetwork), square)),
      };
  settleOverlaps(maps, lesionNetwork.card.thresholds, disc);
  const own = networks.layers;
  if (own) Object.assign(maps, await segment([own], await cropFor(own), square));
  const layers = [...BUILT_IN_LAYERS, ...(own?.card.classes ?? [])].flatMap((layer) => {
    const source = layer in BUILT_IN ? networks[BUILT_IN[layer].network] : own;
    return source && layer in maps
      ? [{ ...maps[layer], layer, threshold: source.card.thresholds[layer] }]
      : [];
  });
  const photo = { width: picture.width, height: picture.height };
  const lesions = findLesions(layers, photo);

  const vesselLevel = vessels.card.thresholds.VS * 255;
  const observation: SeenRetina = {
    ...landmarks,
    ...(dust && { dust }),
    eye: whichEye(field.chanceOfRight, landmarks),
    quality: field.quality,
    counts: countLesions(lesions),
    sure: countSure(lesions),
    features: await featuresFrom(networks, cropFor, measureLesions(lesions, landmarks, square)),
    view: {
      retinaWidth: square.side,
      monochrome: isMonochrome(fieldCrop),
      isRetina: field.isRetina,
      clear: field.clear,
      partial: isPartial(fieldCrop) || hasBlindSide(maps.VS, vesselLevel),
      macula: field.macula,
      vesselShare: countAtLeast(maps.VS.values, vesselLevel) / countAtLeast(vesselCrop.inside, 1),
      sharpness: edgeSharpness(vesselCrop, maps.VS.values, vesselLevel),
    },
  };
  return { observation, segmentation: { photo, layers, lesions } };
}
