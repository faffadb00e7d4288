import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { SECOND_OBSERVER } from '../../../../shared/decisions/masks.ts';
import { LAYERS, type Layer } from '../../../../shared/layers.ts';
import { difference, EMPTY, sameMask, type Mask } from '../../../../shared/masks/mask.ts';
import { folderThatImpliesNone } from '../../formats/datasets/idrid.ts';
import type { MaskName } from '../../formats/datasets/roles.ts';
import { isWithin, type FoundFile } from '../../formats/folders.ts';
import { isModelOutput, withoutExtension } from '../../formats/results.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { appendRevisions, historyOf, revisionsOf, stateAfter } from '../../project/layers.ts';
import { getPhoto, type PhotoRecord } from '../../project/photos.ts';
import { IMPORTED } from '../../../../shared/people.ts';
import type { Intake } from './intake.ts';

const FIRST = { role: 'imported', annotator: IMPORTED, origin: 'imported' } as const;
/** An opinion to compare with, and not a rival ground truth. */
const SECOND = { role: 'annotator', annotator: SECOND_OBSERVER, origin: 'blank' } as const;

function store(
  intake: Intake,
  photo: PhotoRecord,
  name: Pick<MaskName, 'layer' | 'secondObserver'>,
  mask: Mask,
  action: string,
): void {
  const { db } = intake.project;
  const key = { layer: name.layer, ...(name.secondObserver ? SECOND : FIRST) };
  const earlier = revisionsOf(db, photo, key);
  const before = stateAfter(earlier).mask;
  if (earlier.length > 0 && sameMask(before, mask)) return;
  const note = { uid: randomUUID(), author: key.annotator, madeAt: new Date().toISOString(), action };
  appendRevisions(db, photo.id, key, [
    { ...note, mask: difference(before, mask), touched: EMPTY, threshold: null, approved: true, basis: null },
  ]);
  intake.summary.layers++;
  intake.onPhoto?.(photo.id);
}

/** Makes the function that imports each file named like a mask. That returns false if the file is a photo after all. */
export function maskImporter(intake: Intake): (file: FoundFile, name: MaskName) => Promise<boolean> {
  const taken = new Map<string, string>();

  function attach(
    file: FoundFile,
    name: MaskName,
    { mask, width, height }: { mask: Mask; width: number; height: number },
  ): void {
    const id = intake.index.find(name.stems, file.path);
    if (id instanceof Problem) throw id;
    const photo = getPhoto(intake.project.db, id);
    if (width !== photo.width || height !== photo.height) {
      throw new Problem(
        `The mask is ${width} × ${height}, but ${photo.name} is ${photo.width} × ${photo.height}.`,
      );
    }
    const slot = JSON.stringify([id, name.layer, name.secondObserver]);
    const rival = taken.get(slot);
    if (rival)
      throw new Problem(`${rival} is also a mask of this class for ${photo.name}, and was taken instead.`);
    taken.set(slot, file.name);
    store(intake, photo, name, mask, 'Imported from a file');
  }

  return async (file, name) => {
    try {
      if (isModelOutput(file.path))
        throw new Problem("Redfree's models made this mask, so it is not ground truth.");
      const read = await intake.worker.run('readMaskFile', file.path);
      intake.signal?.throwIfAborted();
      if (read === null) return false;
      attach(file, name, read);
    } catch (error) {
      intake.signal?.throwIfAborted();
      intake.refuse(file, keepProblem(error).message);
    }
    return true;
  };
}

/**
 * In IDRiD, a photo with no file in a lesion's folder has no such lesion. That holds only if the whole folder
 * was imported; and a file that is there but was refused leaves the layer unannotated.
 */
export function implyEmptyMasks(
  intake: Intake,
  photos: Map<string, number>,
  files: readonly FoundFile[],
  roots: readonly string[],
): void {
  const { db } = intake.project;
  const inFolder = Map.groupBy(files, (file) => dirname(file.path));
  const unopened = files.filter((file) => file.problem);
  const hasFile = (folder: string, photo: string, layer: Layer): boolean => {
    const start = `${withoutExtension(basename(photo))}_${layer}`.toLowerCase();
    return (inFolder.get(folder) ?? []).some(({ path }) => basename(path).toLowerCase().startsWith(start));
  };
  for (const [path, id] of photos) {
    for (const layer of LAYERS) {
      const folder = folderThatImpliesNone(path, layer);
      if (!folder || !existsSync(folder) || !roots.some((root) => isWithin(folder, root))) continue;
      if (hasFile(folder, path, layer) || unopened.some((file) => isWithin(folder, file.path))) continue;
      if (historyOf(db, id, { layer, ...FIRST }).length > 0) continue;
      store(
        intake,
        getPhoto(db, id),
        { layer, secondObserver: false },
        EMPTY,
        'Imported: the data set has none here',
      );
    }
  }
}
