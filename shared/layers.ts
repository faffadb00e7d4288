// The layers that every project has. A new one needs a row here, and nothing else.

/** A layer's code: one of these, or one that a project has added. */
export type Layer = string;

export interface LayerTraits {
  name: string;
  /** Lesions are counted and reviewed one by one. */
  kind: 'lesion' | 'region' | 'vessels';
  /** Chooses it in the editor. */
  key: string | null;
  /** The layers' colours differ in lightness as well as hue, and none is the red or orange of the fundus. */
  colour: string;
  /** What imported files call it, besides its code and its name. */
  otherNames: readonly string[];
  /** Its folder in IDRiD's layout. */
  folder: string;
  /** Whether a photo needs it to be fully approved, as IDRiD's do. */
  required: boolean;
  /** The network that proposes this layer, provided that the network's card lists it. */
  network: 'lesions' | 'disc' | 'vessels' | 'layers';
  /** The weight of this layer's pixels in training. Without it the rare classes fade, microaneurysms first. */
  rarity: number;
}

// prettier-ignore
const TABLE = {
  MA: {
    name: 'Microaneurysms', kind: 'lesion', key: '1', colour: '#00e5ff', otherNames: [], folder: '1. Microaneurysms',
    required: true, network: 'lesions', rarity: 6,
  },
  HE: {
    name: 'Haemorrhages', kind: 'lesion', key: '2', colour: '#3d5afe', otherNames: ['Hemorrhages'], folder: '2. Haemorrhages',
    required: true, network: 'lesions', rarity: 3,
  },
  EX: {
    name: 'Hard exudates', kind: 'lesion', key: '3', colour: '#00b070', otherNames: [], folder: '3. Hard Exudates',
    required: true, network: 'lesions', rarity: 2,
  },
  SE: {
    name: 'Soft exudates', kind: 'lesion', key: '4', colour: '#ffffff', otherNames: ['Cotton wool spots'], folder: '4. Soft Exudates',
    required: true, network: 'lesions', rarity: 3,
  },
  OD: {
    name: 'Optic disc', kind: 'region', key: '5', colour: '#ff9de0', otherNames: ['Optic disk'], folder: '5. Optic Disc',
    required: true, network: 'disc', rarity: 1,
  },
  VS: {
    name: 'Vessels', kind: 'vessels', key: '6', colour: '#f0e442', otherNames: ['Blood vessels'], folder: '6. Vessels',
    required: false, network: 'vessels', rarity: 1,
  },
} as const satisfies Record<string, LayerTraits>;

type BuiltIn = keyof typeof TABLE;
/** The lesions that the grade reads. */
export type LesionClass = { [L in BuiltIn]: (typeof TABLE)[L]['kind'] extends 'lesion' ? L : never }[BuiltIn];

/** A project's layers by their codes, in the order in which they are shown. */
export type LayerTable = Record<Layer, LayerTraits>;
export const BUILT_IN: LayerTable = TABLE;

export const BUILT_IN_LAYERS: readonly Layer[] = Object.keys(TABLE);
export const isLesionClass = (layer: Layer): layer is LesionClass =>
  Object.hasOwn(BUILT_IN, layer) && BUILT_IN[layer].kind === 'lesion';

export const LESIONS: readonly LesionClass[] = BUILT_IN_LAYERS.filter(isLesionClass);
export const IDRID_LAYERS: readonly Layer[] = BUILT_IN_LAYERS.filter((layer) => BUILT_IN[layer].required);

export function byKey<K extends string, T>(keys: readonly K[], make: (key: K) => T): Record<K, T> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<K, T>;
}
