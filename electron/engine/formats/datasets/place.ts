import { basename } from 'node:path';

export const SPLITS = ['train', 'validation', 'test'] as const;
export type Split = (typeof SPLITS)[number];

/** Where a file belongs in a published data set. IDRiD reuses names between its parts and between its splits. */
export interface Place {
  collection: string | null;
  split: Split | null;
}

export const IDRID_MASKS = 'IDRiD segmentation';
export const IDRID_GRADES = 'IDRiD grading';

/** Both kinds of slash, and Unicode in one form, since names come from tables and from other systems. */
export function partsOf(path: string): string[] {
  return path.normalize().toLowerCase().split(/[\\/]/).filter(Boolean);
}

export function placeOf(path: string): Place {
  const drive = /^\d\d_(training|test)\.\w+$/i.exec(basename(path));
  if (drive) return { collection: 'DRIVE', split: drive[1].toLowerCase() === 'test' ? 'test' : 'train' };
  // Some downloads of IDRiD have %20 in place of each space.
  const parts = partsOf(path.replaceAll('%20', ' '));
  const ddr = /(?:^|\/)lesion_segmentation\/(train|valid|test)\//.exec(parts.join('/'))?.[1];
  if (ddr) return { collection: null, split: SPLITS.find((split) => split.startsWith(ddr)) ?? null };
  const part = parts.findLast((name) =>
    /^(a\. segmentation|b\. disease grading|c\. localization)$/.test(name),
  );
  const set = parts.findLast((name) =>
    /^[ab]\. (training|testing) set$|idrid_.*(training|testing).*\.csv$/.test(name),
  );
  return {
    collection: part === undefined ? null : part.startsWith('a') ? IDRID_MASKS : IDRID_GRADES,
    split: set === undefined ? null : set.includes('training') ? 'train' : 'test',
  };
}
