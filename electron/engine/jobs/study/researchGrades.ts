// A trained method's grades for new photos. They are given only where the project's own model could grade the photo.
import { METHODS, type MethodName, type ResearchGrade } from '../../../../shared/methods.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import { Problem } from '../../problem.ts';
import { learningParts } from '../../project/learningParts.ts';
import { getPhoto } from '../../project/photos.ts';
import { predictionOf } from '../../project/predictions.ts';
import { methodFilesOf } from '../../project/trainedMethods.ts';
import { fieldOf } from '../../project/visits.ts';
import type { JobContext } from '../job.ts';

export type PhotoResearchGrade =
  | { status: 'notAnalysed' | 'notGradable' }
  /** `learntFrom` is true for a training photo, whose grade overstates the method's accuracy. */
  | ({ status: 'graded'; learntFrom: boolean } & ResearchGrade);

export async function researchGradeOf(
  { project: { db, folder }, worker }: JobContext,
  models: ModelSet,
  method: MethodName,
  photoId: number,
): Promise<PhotoResearchGrade> {
  const files = methodFilesOf(db, method);
  if (!files) throw new Problem(`Run "${METHODS[method].title}" first.`);
  const findings = predictionOf(db, photoId, models.version)?.findings;
  if (!findings) return { status: 'notAnalysed' };
  if (findings.status !== 'graded') return { status: 'notGradable' };
  const eye = fieldOf(db, photoId)?.eye ?? findings.eye;
  const grade = await worker.run('gradeStoredByMethod', files, folder, getPhoto(db, photoId), eye);
  return { status: 'graded', learntFrom: learningParts(db).get(photoId) === 'training', ...grade };
}
