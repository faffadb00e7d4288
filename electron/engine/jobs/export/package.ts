import { basename, join } from 'node:path';
import { samePerson } from '../../../../shared/people.ts';
import { isOwnLayer } from '../../annotation/blinding.ts';
import { assigneesOf } from '../../project/assignments.ts';
import { ownLayersOf } from '../../project/ownLayers.ts';
import { addAliases, hashesOf } from '../../project/photoAliases.ts';
import { workOn, type PhotoWork } from '../../project/photoWork.ts';
import { designOf } from '../../project/studyDesign.ts';
import { fieldOf } from '../../project/visits.ts';
import { addToPackage, PACKAGE_EXTENSION } from '../../project/workPackage.ts';
import { safeName, type Exporter } from './exporter.ts';

/** A blind annotator's package holds nobody else's work, so their machine has nothing to hide. */
function forOne(work: PhotoWork, annotator: string, blind: boolean): PhotoWork {
  const isTheirs = (name: string): boolean => samePerson(name, annotator);
  return {
    ...(blind
      ? {
          reads: work.reads.filter(({ grader }) => isTheirs(grader)),
          landmarks: work.landmarks.filter(({ author }) => isTheirs(author)),
          layers: work.layers.filter((layer) => isOwnLayer(layer, annotator)),
        }
      : work),
    comments: work.comments.filter(({ to }) => isTheirs(to)),
  };
}

/** Unlike the data set formats, a package takes work in progress too. With `annotator`, it is that person's assignment. */
export const exportPackage: Exporter = ({
  project: { db, folder: home },
  worker,
  folder,
  keepMetadata,
  annotator,
}) => {
  const file = safeName(basename(home) + (annotator ? ` for ${annotator}` : '')) + PACKAGE_EXTENSION;
  const { blindToModel, blindToOthers, layers } = designOf(db);
  const ownLayers = ownLayersOf(db);
  return {
    async add(photo) {
      const { bytes, hash } = await worker.run('photoForPackage', home, photo, keepMetadata);
      addAliases(db, photo, [hash]);
      const eye = fieldOf(db, photo.id)?.statedEye ?? null;
      const to = assigneesOf(db, photo.id).find((name) => samePerson(name, annotator ?? null));
      const assignment = to ? { annotator: to, blindToModel, blindToOthers, layers } : null;
      const work = workOn(db, photo);
      const sent = { ...photo, hash, aliases: hashesOf(db, photo), eye, ownLayers, assignment };
      addToPackage(join(folder, file), sent, bytes, to ? forOne(work, to, blindToOthers) : work);
      return [file];
    },
  };
};
