import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { IDRID_LAYERS, isLesionClass, type Layer } from '../../../../shared/layers.ts';
import { toCsv, type Cell } from '../../formats/csv.ts';
import * as layout from '../../formats/datasets/idrid.ts';
import { LANDMARKS } from '../../project/landmarks.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import { exportStems, type Exporter } from './exporter.ts';
import { gradeInForce, landmarkInForce, masksInForce } from './inForce.ts';

// As published, down to the spaces, since scripts written for IDRiD look them up by name.
const GRADE_COLUMNS = ['Image name', 'Retinopathy grade', 'Risk of macular edema '];
const LANDMARK_COLUMNS = ['Image No', 'X- Coordinate', 'Y - Coordinate'];

const splitOf = ({ split }: PhotoRecord): 'train' | 'test' => (split === 'test' ? 'test' : 'train');

export const exportIdrid: Exporter = (context) => {
  const { worker, folder, table: layers } = context;
  const stemOf = exportStems(context.photos, splitOf);
  const tables = new Map<string, Record<string, Cell>[]>();

  function addRow(table: string, columns: string[], cells: Cell[]): void {
    const rows = tables.get(table) ?? [];
    tables.set(table, rows);
    rows.push(Object.fromEntries(columns.map((column, i) => [column, cells[i]])));
  }

  const copyInto = (part: string, photo: PhotoRecord): Promise<string | null> =>
    context.writePhoto(photo, join(layout.photoFolder(part, photo.split), stemOf(photo)));

  async function addMasks(photo: PhotoRecord): Promise<string[]> {
    const approved = masksInForce(context, photo);
    if (!approved) return [];
    const part = approved.complete ? layout.SEGMENTATION : layout.PARTLY_ANNOTATED;
    const copy = await copyInto(part, photo);
    if (!copy) return [];
    const folderOf = (layer: Layer): string =>
      join(folder, layout.maskFolder(part, photo.split, layers[layer]));
    if (approved.complete)
      for (const layer of IDRID_LAYERS) await mkdir(folderOf(layer), { recursive: true });
    for (const layer of Object.keys(layers)) {
      const mask = approved.masks[layer];
      // In IDRiD's part A, a missing file means "no such lesion". Elsewhere, that needs a blank mask.
      if (!mask || (mask.length === 0 && approved.complete && isLesionClass(layer))) continue;
      await worker.run('exportMask', mask, photo, join(folderOf(layer), `${stemOf(photo)}_${layer}.tif`));
    }
    return [copy];
  }

  async function addLabels(photo: PhotoRecord): Promise<string[]> {
    const read = gradeInForce(context, photo);
    if (read?.verdict === 'ungradable')
      context.leaveOut(photo, 'grade', 'ungradable, for which IDRiD has no code', read.author);
    const graded = read && read.verdict !== 'ungradable';
    const points = LANDMARKS.map((kind) => ({ kind, point: landmarkInForce(context, photo, kind) }));
    if (!graded && points.every(({ point }) => !point)) return [];
    const copy = await copyInto(layout.GRADING, photo);
    if (!copy) return [];
    if (graded)
      addRow(layout.gradeTable(splitOf(photo)), GRADE_COLUMNS, [stemOf(photo), read.verdict, read.edemaRisk]);
    for (const { kind, point } of points) {
      if (!point) continue;
      addRow(layout.landmarkTable(kind, splitOf(photo)), LANDMARK_COLUMNS, [
        stemOf(photo),
        Math.floor(point.x),
        Math.floor(point.y),
      ]);
    }
    return [copy];
  }

  return {
    add: async (photo) => [...(await addMasks(photo)), ...(await addLabels(photo))],
    async finish() {
      for (const [table, rows] of tables) {
        await mkdir(dirname(join(folder, table)), { recursive: true });
        await writeFile(join(folder, table), toCsv(Object.keys(rows[0]), rows));
      }
    },
  };
};
