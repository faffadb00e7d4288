export const LESIONS = ['MA', 'HE', 'EX', 'SE'] as const;
export const LAYERS = [...LESIONS, 'OD', 'VS'] as const;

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
