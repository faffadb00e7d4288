import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { greyImage } from '../../electron/engine/formats/maskImages.ts';
import { exportProject } from '../../electron/engine/jobs/export/exportProject.ts';
import { importFiles } from '../../electron/engine/jobs/import/importFiles.ts';
import type { WorkerProcess } from '../../electron/engine/jobs/workerProcess.ts';
import type { ExportRequest } from '../../electron/engine/project/jobRecords.ts';
import {
  appendRevisions,
  decidedMasks,
  layerHeads,
  revisionsOf,
  stateAfter,
} from '../../electron/engine/project/layers.ts';
import { allPhotos, getPhoto } from '../../electron/engine/project/photos.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { basisFor } from '../../shared/decisions/masks.ts';
import { BUILT_IN_LAYERS, type Layer } from '../../shared/layers.ts';
import { difference, toPixels, type Mask } from '../../shared/masks/mask.ts';
import { rectangle } from './masks.ts';
import { flat } from './pictures.ts';

const SIZE = { width: 64, height: 48 };

/** Photos and masks that a number tells apart. */
export const photo = (n: number) => flat(`rgb(180, ${n}, 20)`).png().toBuffer();
export const dot = (x: number) => rectangle(x, 0, 1, 1, SIZE);
export const dotFile = (x: number, size = SIZE) =>
  greyImage(toPixels(dot(x), size), size)
    .png()
    .toBuffer();

export const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

export function projectAt(folder: string, worker: WorkerProcess) {
  const project = openProject(folder, { create: true });
  const { db } = project;
  return {
    db,
    import: (...paths: string[]) => importFiles({ project, worker }, paths),
    export: (request: ExportRequest) => exportProject({ project, worker }, request),
    /** For each photo, its layers that have a ground truth: where the dot is, or 'none'. */
    truths: () =>
      allPhotos(db).map((each) => {
        const truth = decidedMasks(db, each);
        return Object.fromEntries(
          BUILT_IN_LAYERS.flatMap((layer) =>
            truth[layer].mask ? [[layer, truth[layer].mask.at(0) ?? 'none']] : [],
          ),
        );
      }),
    draw(id: number, annotator: string, layer: Layer, mask: Mask, approved = true) {
      const key = { layer, annotator, role: 'annotator', origin: 'blank' } as const;
      const before = stateAfter(revisionsOf(db, getPhoto(db, id), key));
      const note = {
        uid: randomUUID(),
        author: annotator,
        madeAt: new Date().toISOString(),
        action: 'Brush',
        basis: approved ? basisFor(key, layerHeads(db, id)) : null,
      };
      appendRevisions(db, id, key, [
        {
          ...note,
          mask: difference(before.mask, mask),
          touched: difference(before.touched, mask),
          threshold: null,
          approved,
        },
      ]);
    },
    [Symbol.dispose]: project[Symbol.dispose],
  };
}
