import { listFiles, type ListOptions } from '../formats/folders.ts';
import { Problem } from '../problem.ts';
import { addPhoto, refuseFile, type RefusedFile } from '../project/photos.ts';
import type { JobContext } from './job.ts';

export interface ImportSummary {
  added: number;
  known: number;
  refused: RefusedFile[];
}

/** Safe to repeat, which is also how it resumes. A full disk stops it; a bad file does not. */
export async function importPhotos(
  { project, worker, signal, onProgress, onPhoto }: JobContext,
  paths: readonly string[],
  allowed?: ListOptions['allowed'],
): Promise<ImportSummary> {
  const files = await listFiles(paths, { except: [project.folder], allowed });
  const summary: ImportSummary = { added: 0, known: 0, refused: [] };
  for (const [done, file] of files.entries()) {
    onProgress?.(done, files.length);
    const stored = file.problem
      ? { refused: file.problem }
      : await worker.run('storePhoto', project.folder, file.path).catch((error: unknown) => {
          if (error instanceof Problem) return { refused: error.message };
          throw error;
        });
    signal?.throwIfAborted();
    if ('refused' in stored) {
      refuseFile(project.db, file, stored.refused);
      summary.refused.push({ name: file.name, reason: stored.refused });
    } else {
      const { id, added } = addPhoto(project.db, file, stored);
      summary[added ? 'added' : 'known']++;
      onPhoto?.(id);
    }
  }
  onProgress?.(files.length, files.length);
  return summary;
}
