import type { Size } from '../../../shared/geometry.ts';
import type { Layer, LayerTable } from '../../../shared/layers.ts';
import { components } from '../../../shared/masks/components.ts';
import { forEachSpan, measure, pushRun, type Mask } from '../../../shared/masks/mask.ts';

export const OWN_DESCRIPTION = 'Exported from Redfree';

export interface CocoImage extends Size {
  file: string;
  masks: Partial<Record<Layer, Mask>>;
}

/** COCO's run lengths go down the columns, and end with the last pixel of the picture. */
export function columnRuns(mask: Mask, { width, height }: Size): number[] {
  const columns = new Map<number, number[]>();
  forEachSpan(mask, width, (y, left, right) => {
    for (let x = left; x < right; x++) {
      const runs = columns.get(x) ?? [];
      columns.set(x, runs);
      pushRun(runs, x * height + y, x * height + y + 1);
    }
  });
  const edges: number[] = [];
  for (const [, runs] of [...columns].sort(([a], [b]) => a - b)) {
    for (let i = 0; i < runs.length; i += 2) pushRun(edges, runs[i], runs[i + 1]);
  }
  if (edges.at(-1) !== width * height) edges.push(width * height);
  return edges.map((edge, i) => edge - (i > 0 ? edges[i - 1] : 0));
}

/** In COCO, no annotation means "none here". So a file lists only the images that have all of its classes. */
export function cocoJson(
  images: readonly CocoImage[],
  layers: readonly Layer[],
  table: LayerTable,
): string | null {
  const complete = images.filter(({ masks }) => layers.every((layer) => masks[layer]));
  if (complete.length === 0) return null;
  const categoryOf = (layer: Layer): number => Object.keys(table).indexOf(layer) + 1;
  const annotations = complete.flatMap((image, i) =>
    layers.flatMap((layer) => {
      const mask = image.masks[layer];
      if (!mask?.length) return [];
      return (table[layer].kind === 'lesion' ? components(mask, image.width) : [mask]).map((patch) => {
        const { box, area } = measure(patch, image.width);
        const segmentation = { size: [image.height, image.width], counts: columnRuns(patch, image) };
        return {
          image_id: i + 1,
          category_id: categoryOf(layer),
          bbox: [box.x, box.y, box.width, box.height],
          area,
          iscrowd: 0,
          segmentation,
        };
      });
    }),
  );
  return JSON.stringify({
    info: { description: OWN_DESCRIPTION },
    licenses: [],
    images: complete.map(({ file, width, height }, i) => ({ id: i + 1, file_name: file, width, height })),
    categories: layers.map((layer) => ({
      id: categoryOf(layer),
      name: layer,
      supercategory: table[layer].name,
    })),
    annotations: annotations.map((annotation, i) => ({ id: i + 1, ...annotation })),
  });
}
