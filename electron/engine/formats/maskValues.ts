// Which layer each value of a mask with several classes stands for.
import { readFile, stat } from 'node:fs/promises';
import type { Layer, LayerTable } from '../../../shared/layers.ts';
import { messageOf, Problem } from '../problem.ts';
import { folded } from './table.ts';
import { decodeText } from './text.ts';

/** Beside the masks, or in a folder above them. */
export const MASK_VALUES_FILE = 'mask-values.txt';
export const HOW_TO_MAP = `in a file named ${MASK_VALUES_FILE} beside it, or with --mask-values`;

/** By a grey level, a palette's index, a colour such as #800000, or a COCO category's name. Null is no layer. */
export type MaskValues = Map<string, Layer | null>;

const singular = (name: string): string => folded(name).replace(/(?<=..)s$/, '');

export function layerNamed(name: string, table: LayerTable): Layer | undefined {
  return Object.keys(table).find((layer) =>
    [layer, table[layer].name, ...table[layer].otherNames].map(singular).includes(singular(name)),
  );
}

/** Reads pairs such as `1=MA`, parted by commas or lines. */
export function parseMaskValues(text: string, table: LayerTable): MaskValues {
  const values: MaskValues = new Map();
  for (const pair of text.split(/[,;\r\n]/).filter((part) => part.trim())) {
    const [value, name = '', ...rest] = pair.split('=').map((part) => part.trim().toLowerCase());
    const layer = ['none', 'background'].includes(name) ? null : layerNamed(name, table);
    if (!value || layer === undefined || rest.length > 0)
      throw new Problem(
        `"${pair.trim().slice(0, 40)}" is not a pair such as 1=MA. The layers are ${Object.keys(table).join(', ')} and none.`,
      );
    if (values.has(value)) throw new Problem(`The value ${value} is given twice.`);
    values.set(value, layer);
  }
  return values;
}

export async function readMaskValues(path: string, table: LayerTable): Promise<MaskValues> {
  try {
    if ((await stat(path)).size > 10_000) throw new Problem('It is too long to be a list of pairs.');
    return parseMaskValues(decodeText(await readFile(path)).text, table);
  } catch (error) {
    throw new Problem(`${MASK_VALUES_FILE} cannot be used. ${messageOf(error)}`);
  }
}
