import type { Findings, Lesion, RetinaFindings } from '../../../shared/findings.ts';
import type { Size, Square } from '../../../shared/geometry.ts';
import { referableProbability, suggestGrade } from '../../../shared/grading.ts';
import { byKey, LAYERS, LESIONS, type Layer } from '../../../shared/layers.ts';
import { measure } from '../../../shared/masks/mask.ts';
import { confidences, proposedPatches, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Picture } from '../formats/photo.ts';
import { cutSquare, findRetina, scaleCrop, type Crop } from '../imaging/retina.ts';
import { chancesOf, type Network, type Networks } from '../networks/network.ts';
import { keepOneDisc, measureDisc, peakOf } from './landmarks.ts';
import { edgeSharpness, isMonochrome, whyUngradable } from './quality.ts';

export interface Segmentation {
  photo: Size;
  maps: Record<Layer, ProbabilityMap>;
  thresholds: Record<Layer, number>;
  lesions: Lesion[];
}

export interface Analysis {
  findings: Findings;
  /** Null where there is no retina. */
  segmentation: Segmentation | null;
}

function noRetina(reason: string): Analysis {
  return { findings: { status: 'not_retina', reason }, segmentation: null };
}

/** One map for each of the network's classes, with nothing outside the retina. */
function segment(network: Network, crop: Crop, square: Square): ProbabilityMap[] {
  const [chances] = chancesOf(network, crop, 'sigmoid');
  const { classes } = network.card;
  return classes.map((_, channel) => {
    const values = new Uint8Array(crop.inside.length);
    for (let i = 0; i < values.length; i++)
      values[i] = chances[i * classes.length + channel] * crop.inside[i] + 0.5;
    return { values, size: crop.width, square };
  });
}

function findLesions({ photo, maps, thresholds }: Omit<Segmentation, 'lesions'>): Lesion[] {
  return LESIONS.flatMap((kind) => {
    const patches = proposedPatches(maps[kind], photo, thresholds[kind]);
    const peaks = confidences(maps[kind], photo, patches);
    return patches.map((patch, i) => ({ kind, ...measure(patch, photo.width), confidence: peaks[i] }));
  });
}

function countAtLeast(values: Uint8Array, level: number): number {
  return values.reduce((count, value) => count + Number(value >= level), 0);
}

export async function analyse(picture: Picture, networks: Networks): Promise<Analysis> {
  const retina = await findRetina(picture);
  if (retina === null) return noRetina('Nothing in the picture stands out as a field of view.');
  const { square } = retina;
  const cut = cutSquare(picture, square);
  const lesionCrop = await scaleCrop(cut, retina, networks.lesions.card.input.size);
  // Shrinking a large photo once is enough; a small one must not be enlarged and shrunk again.
  const source = cut.width > lesionCrop.width ? lesionCrop : cut;
  const cropFor = ({ card }: Network): Promise<Crop> => scaleCrop(source, retina, card.input.size);

  const fieldCrop = await cropFor(networks.field);
  const [heat, [isRetina, isClear]] = chancesOf(networks.field, fieldCrop, 'sigmoid');
  const field = networks.field.card.thresholds;
  if (isRetina < field.retina) return noRetina('The picture does not show a retina.');

  const photo = { width: picture.width, height: picture.height };
  const thresholds = byKey(
    LAYERS,
    (layer) => networks[layer === 'VS' ? 'vessels' : 'lesions'].card.thresholds[layer],
  );
  const vesselCrop = await cropFor(networks.vessels);
  const [VS] = segment(networks.vessels, vesselCrop, square);
  const [MA, HE, EX, SE, bright] = segment(networks.lesions, lesionCrop, square);
  const OD = keepOneDisc(bright, thresholds.OD, peakOf(heat, 0, field.disc, square));
  const maps = { MA, HE, EX, SE, OD, VS };
  const lesions = findLesions({ photo, maps, thresholds });

  const probabilities = [...chancesOf(networks.grader, await cropFor(networks.grader), 'softmax')[0]];
  const seen: RetinaFindings = {
    referableProbability: referableProbability(probabilities),
    counts: byKey(LESIONS, (kind) => lesions.filter((lesion) => lesion.kind === kind).length),
    disc: measureDisc(OD, photo, thresholds.OD),
    fovea: peakOf(heat, 1, field.fovea, square),
  };
  const reason = whyUngradable({
    retinaWidth: square.side,
    monochrome: isMonochrome(fieldCrop),
    clear: isClear >= field.gradable,
    vesselShare: countAtLeast(VS.values, thresholds.VS * 255) / countAtLeast(vesselCrop.inside, 1),
    sharpness: edgeSharpness(vesselCrop, VS.values, thresholds.VS * 255),
    referableProbability: seen.referableProbability,
    largeLesions: seen.counts.HE + seen.counts.EX + seen.counts.SE,
  });
  const grade = suggestGrade(probabilities, networks.grader.card.thresholds.referable);
  return {
    findings: reason
      ? { status: 'ungradable', reason, ...seen }
      : { status: 'graded', grade, probabilities, ...seen },
    segmentation: { photo, maps, thresholds, lesions },
  };
}
