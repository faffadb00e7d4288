import { basename } from 'node:path';
import type { Layer, LayerTable } from '../../../../shared/layers.ts';
import { isFreeCode, OFFERED_LAYERS } from '../../../../shared/ownLayers.ts';
import { LAYER_LIST } from '../layerList.ts';
import { layerNamed, MASK_VALUES_FILE } from '../maskValues.ts';
import { withoutExtension } from '../results.ts';
import { partsOf, placeOf } from './place.ts';

export interface MaskName {
  /** Null where the name says only that it is a mask. */
  layer: Layer | null;
  /** The photo's name may be any of these, without its extension. */
  stems: string[];
  secondObserver: boolean;
}

const LAST_WORD = /^(.+)[_\- ]([a-z\d]+)$/i;
const OF_VESSELS = /^(vessels?|manual[12]|observer[12]|1stho|2ndho)$/i;
const MASK_FORMAT = /\.(png|tiff?|gif|bmp)$/i;
const ANY_MASK_ENDING = /(?<=.)[_\-. ](mask|labels?|seg|gt)$/i;
const MASK_FOLDER = /(^|[ _-])(masks?|labels?|annotations?|ground.?truths?|gt|segmentationclass)$/;
/** DRIVE's outlines of the field of view, IDRiD's licences, and the lists that Redfree's own exports add. */
const NOT_FOR_IMPORT = /^\d\d_(training|test)_mask\.gif$|^[a-z]+-(names|left-out)\.csv$/i;

export function isPassedOver(path: string): boolean {
  return (
    isLayerList(path) ||
    NOT_FOR_IMPORT.test(basename(path)) ||
    (placeOf(path).collection !== null && /\.txt$/i.test(path))
  );
}

export const isTable = (path: string): boolean =>
  /\.(csv|tsv|txt|xls[xmb]?|ods)$/i.test(path) && !isMaskValues(path) && !isLayerList(path);
export const isLayerList = (path: string): boolean => basename(path) === LAYER_LIST;
export const isMaskValues = (path: string): boolean => basename(path).toLowerCase() === MASK_VALUES_FILE;
export const isArchive = (path: string): boolean => /\.zip$/i.test(path);
export const isCoco = (path: string): boolean => /\.json$/i.test(path);

/** What a file would be if it is a mask. Only its content can tell whether it is. */
export function maskNameOf(path: string, table: LayerTable): MaskName | null {
  const name = withoutExtension(basename(path));
  const match = LAST_WORD.exec(name);
  const suffix = match?.[2].toUpperCase() ?? '';
  const isCode = Object.hasOwn(table, suffix);
  if (match && (isCode || OF_VESSELS.test(suffix))) {
    const stem = match[1];
    return {
      layer: isCode ? suffix : 'VS',
      stems: suffix.startsWith('MANUAL') ? [stem, `${stem}_training`, `${stem}_test`] : [stem],
      secondObserver: !isCode && suffix.includes('2'),
    };
  }
  // Folders of photos have such names too, so only the formats in which tools save masks are looked into.
  if (!MASK_FORMAT.test(path)) return null;
  const folders = partsOf(path).slice(-4, -1);
  const layer = layerNamed(folders.at(-1) ?? '', table) ?? null;
  const stem = name.replace(ANY_MASK_ENDING, '');
  const nearest = folders.filter((folder) => !/^(train(ing)?|val(id(ation)?)?|test(ing)?)$/.test(folder));
  const amongMasks = nearest.slice(layer ? -2 : -1).some((folder) => MASK_FOLDER.test(folder));
  // By itself, a folder named OD holds right eyes.
  if (!amongMasks && stem === name && (layer === null || layer === 'OD')) return null;
  return { layer, stems: [...new Set([stem, name])], secondObserver: false };
}

/** For a name that ends in a layer which the project lacks. Among an annotator's masks, any last word is taken for one. */
export function unknownLayerIn(path: string, onlyMasks: boolean): MaskName | null {
  const match = MASK_FORMAT.test(path) && LAST_WORD.exec(withoutExtension(basename(path)));
  const layer = match ? match[2].toUpperCase() : '';
  const isLayer = onlyMasks ? isFreeCode(layer) : OFFERED_LAYERS.some(({ code }) => code === layer);
  return match && isLayer ? { layer, stems: [match[1]], secondObserver: false } : null;
}
