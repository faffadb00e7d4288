export const LESIONS = ['MA', 'HE', 'EX', 'SE'] as const;
/** What IDRiD outlines. A photo is fully approved once these are. */
export const IDRID_LAYERS = [...LESIONS, 'OD'] as const;
export const LAYERS = [...IDRID_LAYERS, 'VS'] as const;

export type LesionClass = (typeof LESIONS)[number];
export type Layer = (typeof LAYERS)[number];

export const LAYER_NAMES: Record<Layer, string> = {
  MA: 'Microaneurysms',
  HE: 'Haemorrhages',
  EX: 'Hard exudates',
  SE: 'Soft exudates',
  OD: 'Optic disc',
  VS: 'Vessels',
};

export function byKey<K extends string, T>(keys: readonly K[], make: (key: K) => T): Record<K, T> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<K, T>;
}

/** They differ in lightness as well as hue, and none is the red or orange of the fundus. */
export const LAYER_COLOURS: Record<Layer, string> = {
  MA: '#00e5ff',
  HE: '#3d5afe',
  EX: '#00b070',
  SE: '#ffffff',
  OD: '#ff9de0',
  VS: '#f0e442',
};

export function isLesion(layer: Layer): layer is LesionClass {
  return layer !== 'OD' && layer !== 'VS';
}
