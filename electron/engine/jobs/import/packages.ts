import type { Database } from 'better-sqlite3';
import { posix } from 'node:path';
import { samePerson } from '../../../../shared/people.ts';
import type { FoundFile } from '../../formats/folders.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { assign, assignedPeople } from '../../project/assignments.ts';
import { adoptOwnLayers } from '../../project/ownLayers.ts';
import { addAliases } from '../../project/photoAliases.ts';
import {
  addPhoto,
  discardUnusedCopy,
  getPhoto,
  photosWithContent,
  placePhoto,
} from '../../project/photos.ts';
import { mergeWork } from '../../project/photoWork.ts';
import { readsOf } from '../../project/reads.ts';
import { designOf, saveDesign } from '../../project/studyDesign.ts';
import type { Unpacked } from '../../project/workPackage.ts';
import type { Intake } from './intake.ts';

/** The study's design comes with an assignment. It can add blinding, but only this project's settings can lift it. */
function takeAssignment(
  db: Database,
  photoId: number,
  { annotator, ...theirs }: NonNullable<Unpacked['assignment']>,
): void {
  const ours = designOf(db);
  saveDesign(db, {
    ...ours,
    layers: theirs.layers,
    blindToModel: ours.blindToModel || theirs.blindToModel,
    blindToOthers: ours.blindToOthers || theirs.blindToOthers,
  });
  assign(db, photoId, annotator);
}

export async function importPackage(intake: Intake, file: FoundFile): Promise<void> {
  const {
    project: { db, folder },
    worker,
    summary,
  } = intake;
  const entries = await worker.run('packageEntries', file.path).catch(keepProblem);
  intake.signal?.throwIfAborted();
  if (entries instanceof Problem) {
    intake.refuse(file, entries.message);
    return;
  }
  const matched = new Set<number>();
  for (const entry of entries) {
    const unpacked = await worker.run('unpackEntry', file.path, entry, folder).catch(keepProblem);
    intake.signal?.throwIfAborted();
    if (unpacked instanceof Problem) {
      intake.refuse({ ...file, name: `${file.name}, photo ${entry}` }, unpacked.message);
      continue;
    }
    try {
      db.transaction(() => adoptOwnLayers(db, unpacked.ownLayers))();
    } catch (error) {
      discardUnusedCopy(db, folder, unpacked.stored);
      intake.refuse(file, keepProblem(error).message);
      return;
    }
    // Photos match by content. The name only chooses among copies of one photo, which keep their own work.
    const { stored, aliases } = unpacked;
    const same = photosWithContent(db, stored.hash, ...aliases).filter(
      ({ id, width, height }) => !matched.has(id) && width === stored.width && height === stored.height,
    );
    const known =
      same.find(({ name }) => posix.basename(name) === posix.basename(unpacked.name)) ?? same.at(0);
    const { id } = known ?? addPhoto(db, unpacked, stored, matched);
    matched.add(id);
    discardUnusedCopy(db, folder, stored);
    addAliases(db, getPhoto(db, id), [stored.hash, ...aliases]);
    placePhoto(db, id, unpacked);
    // The project that handed it out has others at work too, and may have taken the assignment back.
    if (
      unpacked.assignment &&
      (!known || assignedPeople(db).every((name) => samePerson(name, unpacked.assignment?.annotator ?? null)))
    )
      takeAssignment(db, id, unpacked.assignment);
    const before = readsOf(db, id);
    const outcomes = mergeWork(db, getPhoto(db, id), unpacked.work);
    const after = readsOf(db, id);
    summary.grades += after.length - before.length;
    // Imported grades all share one author, so a conflict between two projects' tables would not show as a dispute.
    const [ours, theirs, now] = [before, unpacked.work.reads, after].map(
      (reads) => reads.findLast(({ stage }) => stage === 'imported')?.verdict,
    );
    if (after.length > before.length && ours !== undefined && theirs !== undefined && ours !== theirs)
      intake.refuse(
        file,
        `A table gave grade ${String(ours)} here and ${String(theirs)} in the package. The later one, ${String(now)}, is kept.`,
        unpacked.name,
      );
    summary[known ? 'known' : 'added']++;
    summary.layers += outcomes.filter((outcome) => outcome !== 'known').length;
    summary.forked += outcomes.filter((outcome) => outcome === 'forked').length;
    intake.onPhoto?.(id);
  }
}
