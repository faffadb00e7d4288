import { join } from 'node:path';
import type { MethodName } from '../../../../shared/methods.ts';
import type { Method } from '../../methods/method.ts';
import { Problem } from '../../problem.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import type { JobContext } from '../job.ts';

export interface Setting {
  name: string;
  value: number;
  paper: number;
  changesFeatures: boolean;
}

/** The method's usual settings or its paper's, overridden by any that the user has chosen. */
export function settle(
  known: Method['settings'],
  chosen: Partial<Record<string, number>> = {},
  asInPaper = false,
): Setting[] {
  const unknown = Object.keys(chosen).find((name) => !Object.hasOwn(known, name));
  if (unknown)
    throw new Problem(`This method has no setting "${unknown}". It has: ${Object.keys(known).join(', ')}.`);
  return Object.entries(known).map(([name, { usual, paper, least, changesFeatures = false }]) => {
    const value = chosen[name] ?? (asInPaper ? paper : usual);
    if (!Number.isInteger(value) || value < least)
      throw new Problem(`The setting "${name}" takes a whole number from ${least}.`);
    return { name, value, paper, changesFeatures };
  });
}

export const valuesOf = (settings: readonly Setting[]): Record<string, number> =>
  Object.fromEntries(settings.map(({ name, value }) => [name, value]));

/** Returns the path at which the photo's features are cached. */
export async function methodFeatures(
  { project, worker, signal }: JobContext,
  method: MethodName,
  settings: readonly Setting[],
  photo: PhotoRecord,
): Promise<string> {
  const decisive = settings.filter(({ changesFeatures }) => changesFeatures).map(({ value }) => value);
  const { revision } = await worker.run('describeMethod', method);
  const path = join(
    project.folder,
    'cache',
    'methods',
    [method, revision, ...decisive].join('-'),
    photo.hash,
  );
  await worker.run('cacheFeatures', method, valuesOf(settings), project.folder, photo, path);
  signal?.throwIfAborted();
  return path;
}
