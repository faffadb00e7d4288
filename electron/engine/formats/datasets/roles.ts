import { basename } from 'node:path';
import { LAYERS, type Layer } from '../../../../shared/layers.ts';
import { withoutExtension } from '../results.ts';
import { placeOf } from './place.ts';

export interface MaskName {
  layer: Layer;
  /** The photo's name may be any of these, without its extension. */
  stems: string[];
  secondObserver: boolean;
}

const MASK_NAME = /^(.+)[_\- ](ma|he|ex|se|od|vs|vessels?|manual[12]|observer[12]|1stho|2ndho)$/i;
/** DRIVE's outlines of the field of view, IDRiD's licences, and the lists that Redfree's own exports add. */
const NOT_FOR_IMPORT = /^\d\d_(training|test)_mask\.gif$|^[a-z]+-(names|left-out)\.csv$/i;

export function isPassedOver(path: string): boolean {
  return NOT_FOR_IMPORT.test(basename(path)) || (placeOf(path).collection !== null && /\.txt$/i.test(path));
}

export function isTable(path: string): boolean {
  return /\.(csv|tsv|xlsx)$/i.test(path);
}

/** What a file would be if it is a mask. Only its content can tell whether it is. */
export function maskNameOf(path: string): MaskName | null {
  const match = MASK_NAME.exec(withoutExtension(basename(path)));
  if (!match) return null;
  const [stem, suffix] = [match[1], match[2].toUpperCase()];
  return {
    layer: LAYERS.find((layer) => layer === suffix) ?? 'VS',
    stems: suffix.startsWith('MANUAL') ? [stem, `${stem}_training`, `${stem}_test`] : [stem],
    secondObserver: suffix.includes('2'),
  };
}
