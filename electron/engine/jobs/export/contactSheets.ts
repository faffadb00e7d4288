// What a de-identified export would hold, for a person to look over first. No program can rule out text on the retina.
import { setImmediate } from 'node:timers/promises';
import type { ExportChoices } from '../../../../shared/exports.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { layerTableOf } from '../../project/ownLayers.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import type { JobContext } from '../job.ts';
import { DOUBTS, whyNotRetina } from './deidentified.ts';
import { chosenPhotos, type ExportContext } from './exporter.ts';
import { EXPORTERS } from './formats.ts';

/** The photos that the format would export. The exporter runs with a stub `writePhoto`, and so writes nothing. */
export async function photosWanted(job: JobContext, choices: ExportChoices): Promise<PhotoRecord[]> {
  const photos = chosenPhotos(job.project.db, choices);
  const wanted = new Set<PhotoRecord>();
  const writePhoto: ExportContext['writePhoto'] = (photo) => {
    wanted.add(photo);
    return Promise.resolve(null);
  };
  const options = { partial: choices.partial ?? false, keepMetadata: false };
  const { add } = EXPORTERS[choices.format]({
    ...job,
    ...options,
    folder: '',
    table: layerTableOf(job.project.db),
    photos,
    writePhoto,
    leaveOut: () => undefined,
  });
  for (const photo of photos) await Promise.all([add(photo), setImmediate()]);
  return [...wanted];
}

/** A small JPEG of the photo as it would be exported, or the reason why it would not be. */
export async function previewOf(
  { project, worker }: JobContext,
  photo: PhotoRecord,
): Promise<Uint8Array | string> {
  const reason = whyNotRetina(project.db, photo.id);
  if (reason) return reason;
  const preview = await worker.run('previewDeidentified', project.folder, photo).catch(keepProblem);
  if (preview instanceof Problem) return preview.message;
  return typeof preview === 'string' ? DOUBTS[preview] : preview;
}
