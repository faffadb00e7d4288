// Reads COCO's instance masks: polygons, and run lengths both plain and compressed.
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import type { Size } from '../../../shared/geometry.ts';
import type { Layer, LayerTable } from '../../../shared/layers.ts';
import { MAX_PIXELS } from '../../../shared/limits.ts';
import { area, difference, pushRun, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { keepProblem, Problem } from '../problem.ts';
import { OWN_DESCRIPTION, type CocoImage } from './coco.ts';
import { HOW_TO_MAP, layerNamed, type MaskValues } from './maskValues.ts';
import { decodeText } from './text.ts';

const MAX_BYTES = 100e6;
/** A few numbers can describe a long outline, so the file's size does not bound its masks'. */
const MOST_EDGES = 50e6;

// Checked in place: a schema for each number would copy millions of them.
const numbers = z.custom<number[]>((value) => Array.isArray(value) && value.every(Number.isFinite));
const key = z.union([z.number(), z.string()]).transform(String);
const runs = z.object({ size: z.tuple([z.int(), z.int()]), counts: z.union([z.string(), numbers]) });
const annotation = z.object({
  image_id: key,
  category_id: key,
  segmentation: z
    .union([z.array(numbers), runs])
    .optional()
    .catch(undefined),
  score: z.unknown().optional(),
});
const dataSet = z.object({
  info: z.object({ description: z.string() }).optional().catch(undefined),
  images: z.array(
    z.object({ id: key, file_name: z.string(), width: z.int().positive(), height: z.int().positive() }),
  ),
  categories: z.array(z.object({ id: key, name: z.string() })),
  annotations: z.array(annotation),
});

export interface CocoFile {
  images: (CocoImage | { file: string; problem: string })[];
  /** Categories that have annotations, but map to no layer. */
  unknownCategories: { name: string; problem: string }[];
}

/** Five bits a character, with a flag for more. From the fourth on, each count is a difference from the last but one. */
export function expandCounts(text: string): number[] {
  const counts: number[] = [];
  for (let at = 0; at < text.length;) {
    let count = 0;
    let weight = 1;
    let code;
    do {
      code = text.charCodeAt(at++) - 48;
      count += (code & 0x1f) * weight;
      weight *= 32;
    } while (code & 0x20);
    if (code & 0x10) count -= weight;
    counts.push(counts.length > 2 ? count + counts[counts.length - 2] : count);
  }
  return counts;
}

/** The mask whose run lengths down the columns are `counts`. */
export function fromColumnRuns(counts: readonly number[], { width, height }: Size): Mask {
  const edges: number[] = [];
  let at = 0;
  for (const [i, count] of counts.entries()) {
    if (i % 2 === 1) pushRun(edges, at, at + count);
    at += count;
  }
  if (at !== width * height || counts.some((count) => count < 0 || !Number.isInteger(count)))
    throw new Problem("A mask's run lengths do not add up to the image's size.");
  // A row's runs start and end where a pixel differs from the one to its left.
  const down = Uint32Array.from(edges);
  const changes = difference(
    down,
    down.map((edge) => edge + height),
  );
  if (area(changes) > MOST_EDGES / 10) throw new Problem('A mask is too finely broken up to be an outline.');
  const across: number[] = [];
  for (let i = 0; i < changes.length; i += 2)
    for (let p = changes[i]; p < changes[i + 1]; p++)
      across.push((p % height) * width + Math.floor(p / height));
  const sorted = Uint32Array.from(across).sort();
  const joined: number[] = [];
  for (let i = 0; i < sorted.length; i += 2) pushRun(joined, sorted[i], sorted[i + 1]);
  return Uint32Array.from(joined);
}

function maskOf({ segmentation }: z.infer<typeof annotation>, size: Size): Mask {
  if (!segmentation || (Array.isArray(segmentation) && segmentation.length === 0))
    throw new Problem('An annotation has a box or a point, but no outline.');
  if (Array.isArray(segmentation))
    return unionAll(
      segmentation.map((flat) => {
        if (flat.length < 6 || flat.length % 2 === 1) throw new Problem('An outline is not a polygon.');
        return polygon(
          Array.from({ length: flat.length / 2 }, (_, i) => ({ x: flat[2 * i], y: flat[2 * i + 1] })),
          size,
        );
      }),
    );
  const {
    size: [height, width],
    counts,
  } = segmentation;
  if (width !== size.width || height !== size.height)
    throw new Problem('A mask is of another size than its image.');
  return fromColumnRuns(typeof counts === 'string' ? expandCounts(counts) : counts, size);
}

async function parseFile(path: string): Promise<z.infer<typeof dataSet>> {
  if ((await stat(path)).size > MAX_BYTES)
    throw new Problem('The file is larger than the limit of 100 MB for COCO.');
  const { text } = decodeText(await readFile(path));
  try {
    return dataSet.parse(JSON.parse(text));
  } catch (error) {
    const part = error instanceof z.ZodError ? error.issues[0].path.join('.') : '';
    const cause =
      error instanceof z.ZodError
        ? `${part || 'its list of images'} is missing or wrong`
        : 'it is damaged or cut short';
    throw new Problem(`This is not a COCO data set: ${cause}.`);
  }
}

export async function readCoco(
  path: string,
  table: LayerTable,
  values: MaskValues = new Map(),
): Promise<CocoFile> {
  const { info, images, categories, annotations } = await parseFile(path);
  if (annotations.some(({ score }) => typeof score === 'number' && score < 1))
    throw new Problem("The annotations have a model's scores, so they are not ground truth.");
  const layers = new Map(
    categories.map(({ id, name }) => {
      const named = name.trim().toLowerCase();
      return [id, values.has(named) ? values.get(named) : layerNamed(name, table)];
    }),
  );
  const used = new Set(annotations.map(({ category_id }) => category_id));
  if (
    new Set(images.map(({ id }) => id)).size < images.length ||
    layers.size < categories.length ||
    [...used].some((id) => !layers.has(id))
  )
    throw new Problem("The file's images and categories do not each have a number of their own.");
  const byImage = Map.groupBy(annotations, ({ image_id }) => image_id);
  let edges = 0;

  function masksOf(id: string, size: Size): Partial<Record<Layer, Mask>> {
    if (size.width * size.height > MAX_PIXELS)
      throw new Problem('The image is larger than the limit of 64 megapixels.');
    // Annotation tools also list the images that nobody has opened yet. Our own export lists only finished ones.
    if (!byImage.has(id) && info?.description !== OWN_DESCRIPTION)
      throw new Problem('It has no annotation at all, so it is taken as not annotated.');
    const byLayer = Map.groupBy(byImage.get(id) ?? [], ({ category_id }) => layers.get(category_id));
    const counted = (each: z.infer<typeof annotation>): Mask => {
      if (edges > MOST_EDGES)
        throw new Problem('The file holds more outlines than can be read at once. Split it.');
      const mask = maskOf(each, size);
      edges += mask.length;
      return mask;
    };
    return Object.fromEntries(
      [...new Set(layers.values())].flatMap((layer) =>
        layer ? [[layer, unionAll((byLayer.get(layer) ?? []).map(counted))]] : [],
      ),
    );
  }

  return {
    images: images.map(({ id, file_name: file, width, height }) => {
      try {
        return { file, width, height, masks: masksOf(id, { width, height }) };
      } catch (error) {
        return { file, problem: keepProblem(error).message };
      }
    }),
    unknownCategories: categories
      .filter(({ id }) => used.has(id) && layers.get(id) === undefined)
      .map(({ name }) => ({
        name,
        problem: `Nothing says which layer this is. Give a pair such as ${name}=MA ${HOW_TO_MAP}.`,
      })),
  };
}
