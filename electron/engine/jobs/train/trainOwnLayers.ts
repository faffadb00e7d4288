import { greatest, sum } from 'd3-array';
import { join } from 'node:path';
import { LESIONS, type Layer, type LesionClass } from '../../../../shared/layers.ts';
import type { Mask } from '../../../../shared/masks/mask.ts';
import { withNewLayersNetwork } from '../../networks/ownLayersNetwork.ts';
import { withProfile } from '../../project/cameraProfiles.ts';
import { layerTableOf, ownLayersOf } from '../../project/ownLayers.ts';
import { labelledPhotos, splitMaterial, type Labelled } from './material.ts';
import { Refusal } from './refusal.ts';
import { maskLabels } from './subjects.ts';
import type { Trained, Training } from './training.ts';
import { tuneAndTry } from './trainMasks.ts';

const PHOTOS_COMPARED = 4;

/** For each class, the lesion whose proposals overlap its masks most. */
async function nearestLesions(
  { project, worker, parent }: Training,
  photos: Labelled<(Mask | null)[]>[],
  layers: Layer[],
  classes: Layer[],
): Promise<Record<Layer, LesionClass>> {
  const nearest: Record<Layer, LesionClass> = {};
  for (const layer of classes) {
    const overlaps: Record<LesionClass, number>[] = [];
    for (const photo of photos) {
      const mask = photo.truth[layers.indexOf(layer)];
      if (mask?.length && overlaps.length < PHOTOS_COMPARED)
        overlaps.push(
          await worker.run(
            'overlapWithLesions',
            project.folder,
            withProfile(project.db, photo),
            parent,
            mask,
          ),
        );
    }
    nearest[layer] = greatest(LESIONS, (kind) => sum(overlaps, (each) => each[kind])) ?? LESIONS[0];
  }
  return nearest;
}

/** Learns each of the project's own layers that is marked on a training photo. */
export async function trainOwnLayers(training: Training): Promise<Trained> {
  const {
    project: { db },
    worker,
    inUse,
    workFolder,
  } = training;
  const layers = ownLayersOf(db).map(({ code }) => code);
  if (layers.length === 0)
    throw new Refusal(['The project has no layers of its own. Add one under Annotation → Study.'], []);
  const subject = maskLabels('layers', layers);
  const gathered = labelledPhotos(db, subject);
  const material = splitMaterial(db, [training.parent, inUse], subject, gathered, gathered.labelled);
  const classes = layers.filter((_, i) => material.training.some(({ truth }) => truth[i]?.length));
  if (classes.length === 0)
    throw new Refusal(['Nothing is marked in those layers on the photos to train on.'], material.leftOut);

  const known = training.parent.cards.layers?.classes ?? [];
  const parent = classes.every((layer) => known.includes(layer))
    ? training.parent
    : withNewLayersNetwork(
        training.parent,
        await nearestLesions(training, material.training, layers, classes),
        join(workFolder, 'start'),
      );
  // A checkpoint fits only a network of these classes.
  const run = { ...training, parent, workFolder: join(workFolder, classes.join('-')) };
  const { pairs, ...trained } = await tuneAndTry(run, 'layers', layers, material);
  const proposed = [inUse, parent].map(({ cards }) => cards.layers?.classes ?? []);
  return {
    ...trained,
    comparison: await worker.run('compareOwnLayers', pairs, layerTableOf(db), proposed[0], proposed[1]),
  };
}
