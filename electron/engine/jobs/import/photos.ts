import { placeOf } from '../../formats/datasets/place.ts';
import type { FoundFile } from '../../formats/folders.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { addPhoto, discardUnusedCopy, placePhoto } from '../../project/photos.ts';
import { IMPORTED } from '../../../../shared/people.ts';
import type { Intake } from './intake.ts';
import { getVisit, visitIdOf } from '../../project/visits.ts';
import { identify } from '../../screening/regroup.ts';

/** Returns the photo's id, or null if the file was refused. */
export async function importPhoto(intake: Intake, file: FoundFile): Promise<number | null> {
  const { project, worker, index, summary } = intake;
  const stored = await worker.run('storePhoto', project.folder, file.path).catch(keepProblem);
  intake.signal?.throwIfAborted();
  const place = placeOf(file.path);
  let id = null;
  if (stored instanceof Problem) intake.refuse(file, stored.message);
  else {
    const photo = addPhoto(project.db, file, stored, intake.claimed);
    id = photo.id;
    discardUnusedCopy(project.db, project.folder, stored);
    intake.claimed.add(id);
    const { patient, date } = stored.capture;
    try {
      // A person's confirmed grouping takes precedence over the file's tags.
      if (patient && !getVisit(project.db, visitIdOf(project.db, id)).confirmed)
        identify(project.db, id, patient, date, IMPORTED);
    } catch (error) {
      intake.refuse(file, `${keepProblem(error).message} The photo was imported with no patient.`);
    }
    placePhoto(project.db, id, place);
    summary[photo.added ? 'added' : 'known']++;
    intake.onPhoto?.(id);
  }
  index.add({ id, path: file.path, name: file.name, fresh: true, ...place });
  return id;
}
