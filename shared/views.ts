/** The enhanced views that the engine makes of a photo. */
export const FILTER_NAMES = {
  'red-free': 'Red-free',
  clahe: 'CLAHE',
  graham: 'Graham',
  entropy: 'Entropy',
  wang: 'Wang',
  prasad: 'Prasad',
};

export type Filter = keyof typeof FILTER_NAMES;
export const FILTER_KEYS = Object.keys(FILTER_NAMES) as Filter[];
