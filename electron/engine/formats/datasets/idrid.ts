// IDRiD's folders and file names, as published.
import { join } from 'node:path';
import { BUILT_IN, isLesionClass, type Layer, type LayerTraits } from '../../../../shared/layers.ts';
import { partsOf, type Split } from './place.ts';

const MASKS = '2. All Segmentation Groundtruths';
const ORIGINALS = '1. Original Images';

export const SEGMENTATION = 'A. Segmentation';
export const GRADING = 'B. Disease Grading';
/** Redfree's own folder, outside part A: in there, a missing file would mean "no such lesion". */
export const PARTLY_ANNOTATED = 'Partly annotated';

const letter = (split: Split | null): string => (split === 'test' ? 'b' : 'a');
const word = (split: Split | null): string => (split === 'test' ? 'Testing' : 'Training');
const setFolder = (split: Split | null): string => `${letter(split)}. ${word(split)} Set`;

export const photoFolder = (part: string, split: Split | null): string =>
  join(part, ORIGINALS, setFolder(split));

export function maskFolder(part: string, split: Split | null, { folder }: LayerTraits): string {
  return join(part, MASKS, setFolder(split), folder);
}

export function gradeTable(split: Split): string {
  return join(
    GRADING,
    '2. Groundtruths',
    `${letter(split)}. IDRiD_Disease Grading_${word(split)} Labels.csv`,
  );
}

export function landmarkTable(kind: 'disc' | 'fovea', split: Split): string {
  const [folder, name] = kind === 'disc' ? ['1. Optic Disc', 'OD'] : ['2. Fovea', 'Fovea'];
  const file = `IDRiD_${name}_Center_${word(split)} Set_Markups.csv`;
  return join('C. Localization', '2. Groundtruths', `${folder} Center Location`, file);
}

/** The folder in which the lack of a file for this photo means that it has no such lesion, if there is one. */
export function folderThatImpliesNone(photoPath: string, layer: Layer): string | null {
  const [part, originals, set] = partsOf(photoPath).slice(-4);
  const split = (['train', 'test'] as const).find((name) => setFolder(name).toLowerCase() === set);
  if (
    !isLesionClass(layer) ||
    !split ||
    originals !== ORIGINALS.toLowerCase() ||
    part !== SEGMENTATION.toLowerCase()
  )
    return null;
  return maskFolder(join(photoPath, '..', '..', '..'), split, BUILT_IN[layer]);
}
