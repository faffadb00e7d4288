// The layers that a project adds to Redfree's six.
import { BUILT_IN, type LayerTable, type LayerTraits } from './layers.ts';

export interface OwnLayer {
  /** Names it in files and work packages, and never changes. */
  code: string;
  name: string;
  colour: string;
  key: (typeof OWN_KEYS)[number] | null;
  kind: 'lesion' | 'region';
}

export const MOST_OWN_LAYERS = 12;
/** Those that no tool uses. */
export const OWN_KEYS = ['7', '8', '9', '0', 'F2', 'F4', 'F8', 'F9'] as const;
/** An ending such as _OS already means something else in a file's name. */
const RESERVED =
  /^(OS|OU|RE|LE|LEFT|RIGHT|MASKS?|GT|SEG|LABELS?|VESSELS?|NONE|BACKGROUND|MANUAL\d|OBSERVER\d)$/;
export const LAYER_CODE = /^[A-Z][A-Z\d]{1,11}$/;
export const OWN_RARITY = 2;
export const CUP = 'OC';

export const OFFERED_LAYERS: Omit<OwnLayer, 'key'>[] = [
  { code: 'NV', name: 'New vessels', colour: '#c86bff', kind: 'lesion' },
  { code: 'IRMA', name: 'IRMA', colour: '#8ab4ff', kind: 'lesion' },
  { code: 'LS', name: 'Laser scars', colour: '#b0bec5', kind: 'lesion' },
  { code: 'DRUSEN', name: 'Drusen', colour: '#9cff57', kind: 'lesion' },
  { code: 'PRH', name: 'Preretinal haemorrhage', colour: '#00838f', kind: 'lesion' },
  { code: CUP, name: 'Optic cup', colour: '#7c4dff', kind: 'region' },
];

export const SPARE_COLOURS = ['#ff4fd8', '#64ffda', '#b388ff', '#ccff90', '#0091ea', '#d7ccc8'];

export const isFreeCode = (code: string): boolean =>
  LAYER_CODE.test(code) && !RESERVED.test(code) && !Object.hasOwn(BUILT_IN, code);

/** From the name, so that two projects which add the same layer can exchange it. */
export function codeFor(name: string): string {
  const offered = OFFERED_LAYERS.find((layer) => layer.name.toLowerCase() === name.toLowerCase());
  const letters = name
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[\p{M}\p{P}\p{Z}]/gu, '');
  if (offered || isFreeCode(letters)) return offered?.code ?? letters;
  const digest = Array.from(letters).reduce(
    (sum, letter) => (sum * 131 + (letter.codePointAt(0) ?? 0)) % 46_656,
    0,
  );
  return `${/^[A-Z][A-Z\d]{0,8}/.exec(letters)?.[0] ?? 'L'}${digest.toString(36).toUpperCase().padStart(3, '0')}`;
}

const traitsOf = ({ code, name, colour, key, kind }: OwnLayer): LayerTraits => ({
  name,
  colour,
  key,
  kind,
  otherNames: [],
  folder: code,
  required: false,
  network: 'layers',
  rarity: OWN_RARITY,
});

export const layerTable = (own: readonly OwnLayer[]): LayerTable => ({
  ...BUILT_IN,
  ...Object.fromEntries(own.map((layer) => [layer.code, traitsOf(layer)])),
});
