import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { LayerHead } from '../../../../shared/annotation/layerHead.ts';
import { ownerOf } from '../../../../shared/annotation/owner.ts';
import { SECOND_OBSERVER } from '../../../../shared/decisions/masks.ts';
import { LESIONS, type Layer, type LayerTable } from '../../../../shared/layers.ts';
import { difference, EMPTY, sameMask, type Mask } from '../../../../shared/masks/mask.ts';
import { folderThatImpliesNone } from '../../formats/datasets/idrid.ts';
import { isMaskValues, type MaskName } from '../../formats/datasets/roles.ts';
import type { MaskFile } from '../../formats/maskFile.ts';
import { readMaskValues, type MaskValues } from '../../formats/maskValues.ts';
import { isWithin, type FoundFile } from '../../formats/folders.ts';
import { isModelOutput, withoutExtension } from '../../formats/results.ts';
import { keepProblem, Problem } from '../../problem.ts';
import {
  appendRevisions,
  historyOf,
  layerHeads,
  revisionsOf,
  stateAfter,
  type LayerKey,
} from '../../project/layers.ts';
import { getPhoto, type PhotoRecord } from '../../project/photos.ts';
import { IMPORTED } from '../../../../shared/people.ts';
import type { Intake } from './intake.ts';

const FIRST = { role: 'imported', annotator: IMPORTED, origin: 'imported' } as const;
/** An opinion to compare with, and not a rival ground truth. */
const SECOND = { role: 'annotator', annotator: SECOND_OBSERVER, origin: 'blank' } as const;

function keyFor(
  { project, annotator }: Intake,
  photoId: number,
  layer: Layer,
  secondObserver = false,
): LayerKey & Pick<LayerHead, 'origin'> {
  if (secondObserver || annotator === undefined) return { layer, ...(secondObserver ? SECOND : FIRST) };
  return {
    layer,
    origin: 'imported',
    ...ownerOf({ role: 'annotator', author: annotator }, layer, layerHeads(project.db, photoId)),
  };
}

function store(
  intake: Intake,
  photo: PhotoRecord,
  name: { layer: Layer; secondObserver: boolean },
  mask: Mask,
  action: string,
  approved = true,
): void {
  const { db } = intake.project;
  const key = keyFor(intake, photo.id, name.layer, name.secondObserver);
  const earlier = revisionsOf(db, photo, key);
  const before = stateAfter(earlier).mask;
  if (earlier.length > 0 && sameMask(before, mask) && earlier.at(-1)?.approved === approved) return;
  const note = { uid: randomUUID(), author: key.annotator, madeAt: new Date().toISOString(), action };
  // Nothing says that the annotator had seen anyone else's mask, so theirs overrules none.
  const basis = intake.annotator === undefined ? null : [];
  appendRevisions(db, photo.id, key, [
    { ...note, mask: difference(before, mask), touched: EMPTY, threshold: null, approved, basis },
  ]);
  intake.summary.layers++;
  intake.onPhoto?.(photo.id);
}

/** Gives each mask the values of the nearest mask-values.txt above it, unless the import was given its own. */
function valueFinder(
  files: readonly FoundFile[],
  table: LayerTable,
  given?: MaskValues,
): (mask: FoundFile) => Promise<MaskValues | undefined> {
  const lists = files
    .filter(({ path, problem }) => isMaskValues(path) && !problem)
    .sort((a, b) => b.path.length - a.path.length);
  return async (mask) => {
    const list = lists.find(({ path }) => isWithin(mask.path, dirname(path)));
    return given ?? (list && readMaskValues(list.path, table));
  };
}

interface MaskImporter {
  /** Returns false if the file is a photo after all. */
  fromPicture: (file: FoundFile, name: MaskName) => Promise<boolean>;
  fromCoco: (file: FoundFile) => Promise<void>;
}

export function maskImporter(intake: Intake, files: readonly FoundFile[], given?: MaskValues): MaskImporter {
  const taken = new Map<string, { name: string; digest: string }>();
  const valuesFor = valueFinder(files, intake.table, given);
  const codes = Object.keys(intake.table);

  function attach(
    file: FoundFile,
    { stems, secondObserver }: Omit<MaskName, 'layer'>,
    { masks, width, height }: MaskFile,
  ): void {
    const id = intake.index.find(stems, file.path);
    if (id instanceof Problem) throw id;
    const photo = getPhoto(intake.project.db, id);
    if (width !== photo.width || height !== photo.height) {
      throw new Problem(
        `The mask is ${width} × ${height}, but ${photo.name} is ${photo.width} × ${photo.height}.`,
      );
    }
    const layers = codes.flatMap((layer) => {
      const mask = masks[layer];
      return mask
        ? [{ layer, mask, slot: JSON.stringify([id, layer, secondObserver]), digest: hash('sha256', mask) }]
        : [];
    });
    for (const { slot, digest } of layers) {
      const rival = taken.get(slot);
      if (rival && rival.digest !== digest)
        throw new Problem(
          `${rival.name} is also a mask of this class for ${photo.name}, and was taken instead.`,
        );
    }
    for (const { layer, mask, slot, digest } of layers) {
      taken.set(slot, { name: file.name, digest });
      store(intake, photo, { layer, secondObserver }, mask, 'Imported from a file');
    }
    // Identical pixels under a layer that the file no longer maps to came from an earlier import with a wrong mapping.
    for (const layer of layers.length > 1 && !secondObserver ? codes.filter((each) => !masks[each]) : []) {
      const { mask } = stateAfter(revisionsOf(intake.project.db, photo, keyFor(intake, id, layer)));
      if (mask.length > 0 && layers.some((now) => sameMask(now.mask, mask)))
        store(intake, photo, { layer, secondObserver }, mask, 'Imported again as another layer', false);
    }
  }

  /** Runs `work`, and records a Problem as a refusal. A refused file counts as handled, so that returns true. */
  async function orRefuse(
    file: FoundFile,
    part: string | undefined,
    work: () => Promise<boolean> | boolean,
  ): Promise<boolean> {
    try {
      return await work();
    } catch (error) {
      intake.signal?.throwIfAborted();
      intake.refuse(file, keepProblem(error).message, part);
      return true;
    }
  }

  return {
    fromPicture: (file, name) =>
      orRefuse(file, undefined, async () => {
        if (isModelOutput(file.path))
          throw new Problem("Redfree's models made this mask, so it is not ground truth.");
        const read = await intake.worker.run('readMaskFile', file.path, name.layer, await valuesFor(file));
        intake.signal?.throwIfAborted();
        if (read && name.layer && !codes.includes(name.layer))
          throw new Problem(
            `The project has no layer ${name.layer}. Add the layer, and import the mask again.`,
          );
        if (read) attach(file, name, read);
        return read !== null;
      }),

    async fromCoco(file) {
      await orRefuse(file, undefined, async () => {
        const { images, unknownCategories } = await intake.worker.run(
          'readCoco',
          file.path,
          intake.table,
          await valuesFor(file),
        );
        for (const { name, problem } of unknownCategories) intake.refuse(file, problem, `category ${name}`);
        for (const image of images) {
          // Storing is slow, and the engine must go on answering.
          await setImmediate();
          intake.signal?.throwIfAborted();
          await orRefuse(file, `image ${image.file}`, () => {
            if ('problem' in image) throw new Problem(image.problem);
            attach(file, { stems: [image.file], secondObserver: false }, image);
            return true;
          });
        }
        return true;
      });
    },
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
    for (const layer of LESIONS) {
      const folder = folderThatImpliesNone(path, layer);
      if (!folder || !existsSync(folder) || !roots.some((root) => isWithin(folder, root))) continue;
      if (hasFile(folder, path, layer) || unopened.some((file) => isWithin(folder, file.path))) continue;
      if (historyOf(db, id, keyFor(intake, id, layer)).length > 0) continue;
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
