import { globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from '../project/audit.ts';
import { deleteRecords, dropFreePages, photosOf, type Erasure } from '../project/erasure.ts';
import { forgetPhotos } from '../project/forgetPhotos.ts';
import { rebuildSearch } from '../project/listings.ts';
import { originalPath } from '../project/photoFiles.ts';
import { allPhotos } from '../project/photos.ts';
import { BACKUPS, type Project } from '../project/project.ts';
import { updateListings } from './listings.ts';
import { forgetGraph } from '../project/trainedMethods.ts';

/** Erases a patient or a visit, leaving no trace in the project's folder. */
export function erase({ db, folder }: Project, whom: Erasure, actor: string): void {
  const theirs = new Set(photosOf(db, whom));
  const stillUsed = new Set(
    allPhotos(db).flatMap((photo) => (theirs.has(photo.id) ? [] : originalPath(folder, photo))),
  );
  // Files first: if this is cut short, the patient is still listed, and can be erased again.
  // A crash during an import can have left a copy that no record names, so all such go too.
  // Only files named by a hash: the folder may be a link to one that holds other things.
  for (const entry of globSync(`photos/*/${'[0-9a-f]'.repeat(64)}.*`, { cwd: folder }))
    if (!stillUsed.has(join(folder, entry))) rmSync(join(folder, entry), { force: true });
  for (const name of ['cache', BACKUPS]) rmSync(join(folder, name), { recursive: true, force: true });
  db.transaction(() => {
    deleteRecords(db, whom);
    forgetPhotos(db, theirs);
    forgetGraph(db);
    updateListings(db);
    rebuildSearch(db);
    audit(db, actor, { code: 'erased', photos: theirs.size }, whom.visitId);
  })();
  dropFreePages(db);
}
