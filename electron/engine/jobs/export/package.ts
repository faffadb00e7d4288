import { basename, join } from 'node:path';
import { readOriginal } from '../../project/photoFiles.ts';
import { workOn } from '../../project/photoWork.ts';
import { addToPackage, PACKAGE_EXTENSION } from '../../project/workPackage.ts';
import type { Exporter } from './exporter.ts';

/** Unlike the data set formats, a package takes work in progress too. */
export const exportPackage: Exporter = ({ project, folder }) => {
  const file = basename(project.folder) + PACKAGE_EXTENSION;
  return {
    async add(photo) {
      const bytes = await readOriginal(project.folder, photo);
      addToPackage(join(folder, file), photo, bytes, workOn(project.db, photo));
      return [file];
    },
  };
};
