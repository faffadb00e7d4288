// Every layer that can be drawn, imported or proposed. A new one needs a row here, and nothing else.

interface LayerTraits {
  name: string;
  /** Lesions are counted and reviewed one by one. */
  kind: 'lesion' | 'disc' | 'vessels';
  /** The layers' colours differ in lightness as well as hue, and none is the red or orange of the fundus. */
  colour: string;
  /** What imported files call it, besides its code and its name. */
  otherNames: readonly string[];
  /** Its folder in IDRiD's layout. */
  folder: string;
  /** Whether a photo needs it to be fully approved, as IDRiD's do. */
  required: boolean;
  /** The network that proposes this layer, provided that the network's card lists it. */
  network?: 'lesions' | 'disc' | 'vessels';
  /** The weight of this layer's pixels in training. Without it the rare classes fade, microaneurysms first. */
  rarity: number;
  /** How far the wand looks, as a share of the photo's shorter side; whether it is bright; and how soft its edge is. */
  look: { reach: number; bright: boolean; softness: number };
}

// prettier-ignore
const TABLE = {
  MA: {
    name: 'Microaneurysms', kind: 'lesion', colour: '#00e5ff', otherNames: [], folder: '1. Microaneurysms',
    required: true, network: 'lesions', rarity: 6, look: { reach: 0.012, bright: false, softness: 1 },
  },
  HE: {
    name: 'Haemorrhages', kind: 'lesion', colour: '#3d5afe', otherNames: ['Hemorrhages'], folder: '2. Haemorrhages',
    required: true, network: 'lesions', rarity: 3, look: { reach: 0.06, bright: false, softness: 2 },
  },
  EX: {
    name: 'Hard exudates', kind: 'lesion', colour: '#00b070', otherNames: [], folder: '3. Hard Exudates',
    required: true, network: 'lesions', rarity: 2, look: { reach: 0.05, bright: true, softness: 1 },
  },
  SE: {
    name: 'Soft exudates', kind: 'lesion', colour: '#ffffff', otherNames: ['Cotton wool spots'], folder: '4. Soft Exudates',
    required: true, network: 'lesions', rarity: 3, look: { reach: 0.06, bright: true, softness: 3 },
  },
  OD: {
    name: 'Optic disc', kind: 'disc', colour: '#ff9de0', otherNames: ['Optic disk'], folder: '5. Optic Disc',
    required: true, network: 'disc', rarity: 1, look: { reach: 0.2, bright: true, softness: 4 },
  },
  VS: {
    name: 'Vessels', kind: 'vessels', colour: '#f0e442', otherNames: ['Blood vessels'], folder: '6. Vessels',
    required: false, network: 'vessels', rarity: 1, look: { reach: 0.03, bright: false, softness: 1 },
  },
} as const satisfies Record<string, LayerTraits>;

export type Layer = keyof typeof TABLE;
export type LesionClass = { [L in Layer]: (typeof TABLE)[L]['kind'] extends 'lesion' ? L : never }[Layer];

export const LAYER_TRAITS: Record<Layer, LayerTraits> = TABLE;

export const isLayer = (name: string): name is Layer => Object.hasOwn(TABLE, name);
export const isLesion = (layer: Layer): layer is LesionClass => LAYER_TRAITS[layer].kind === 'lesion';

export const LAYERS: readonly Layer[] = Object.keys(TABLE).filter(isLayer);
export const LESIONS: readonly LesionClass[] = LAYERS.filter(isLesion);
export const IDRID_LAYERS: readonly Layer[] = LAYERS.filter((layer) => LAYER_TRAITS[layer].required);

export function byKey<K extends string, T>(keys: readonly K[], make: (key: K) => T): Record<K, T> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<K, T>;
}

export const LAYER_NAMES = byKey(LAYERS, (layer) => LAYER_TRAITS[layer].name);
export const LAYER_COLOURS = byKey(LAYERS, (layer) => LAYER_TRAITS[layer].colour);
