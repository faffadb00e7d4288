import { basename, join } from 'node:path';
import { addAliases, hashesOf } from '../../project/photoAliases.ts';
import { workOn } from '../../project/photoWork.ts';
import { fieldOf } from '../../project/visits.ts';
import { addToPackage, PACKAGE_EXTENSION } from '../../project/workPackage.ts';
import type { Exporter } from './exporter.ts';

/** Unlike the data set formats, a package takes work in progress too. */
export const exportPackage: Exporter = ({ project: { db, folder: home }, worker, folder, keepMetadata }) => {
  const file = basename(home) + PACKAGE_EXTENSION;
  return {
    async add(photo) {
      const { bytes, hash } = await worker.run('photoForPackage', home, photo, keepMetadata);
      addAliases(db, photo, [hash]);
      const eye = fieldOf(db, photo.id)?.statedEye;
      const sent = { ...photo, hash, aliases: hashesOf(db, photo), eye: eye ?? null };
      addToPackage(join(folder, file), sent, bytes, workOn(db, photo));
      return [file];
    },
  };
};
