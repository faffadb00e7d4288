// A trained method as a folder's files. A project keeps the same files in its database.
import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { METHOD_NAMES } from '../../../shared/methods.ts';
import { messageOf, Problem } from '../problem.ts';
import type { Files, Trained } from './method.ts';

const DESCRIPTION = 'method.json';
const FITTED = 'fitted.json';
const FORMAT = 1;

const descriptionSchema = z.object({
  format: z.literal(FORMAT, 'it was saved by a later version of Redfree'),
  method: z.enum(METHOD_NAMES),
  /** The name of the study's row that this method came from. */
  row: z.string(),
  madeAt: z.iso.datetime(),
  settings: z.record(z.string(), z.int()),
  /** For each disease, the chance above which it is called. */
  flagAt: z.array(z.number()).optional(),
  /** The SHA-256 of each other file. */
  files: z.record(z.string().regex(/^[a-z]+\.(json|bin)$/), z.hash('sha256')),
});

type Description = Omit<z.infer<typeof descriptionSchema>, 'format' | 'files'>;
export type TrainedMethod = Description & Trained;

export function methodFiles({ fitted, files, ...description }: TrainedMethod): Files {
  const others = { ...files, [FITTED]: Buffer.from(JSON.stringify(fitted)) };
  const described = {
    format: FORMAT,
    use: 'Research only. Its grades must not be used in the care of a patient.',
    ...description,
    files: Object.fromEntries(Object.entries(others).map(([name, bytes]) => [name, hash('sha256', bytes)])),
  };
  return { ...others, [DESCRIPTION]: Buffer.from(JSON.stringify(described, null, 2)) };
}

/** `place` names it in a message. */
export function readMethod(read: (name: string) => Uint8Array, place: string): TrainedMethod {
  const parsed = (bytes: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(bytes));
  try {
    const { files: hashes, ...description } = descriptionSchema.parse(parsed(read(DESCRIPTION)));
    const files = Object.fromEntries(Object.keys(hashes).map((name) => [name, read(name)]));
    const altered = Object.keys(files).find((name) => hash('sha256', files[name]) !== hashes[name]);
    if (altered) throw new Error(`its ${altered} has been altered or cut short`);
    return { ...description, files, fitted: parsed(files[FITTED]) };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(`${place} is not a usable trained method: ${cause}`);
  }
}

/** Takes a trained method's own folder, or the folder of exported results that holds it. */
export function readMethodFolder(given: string): TrainedMethod {
  const found = globSync([DESCRIPTION, `*-trained/${DESCRIPTION}`], { cwd: given }).map((path) =>
    dirname(path),
  );
  if (found.length === 0)
    throw new Problem(
      `${given} holds no trained method. Export one under Methods, or with “redfree compare --out”.`,
    );
  if (found.length > 1)
    throw new Problem(
      `${given} holds several trained methods. Name one of its folders: ${found.sort().join(', ')}.`,
    );
  const folder = join(given, found[0]);
  return readMethod((name) => readFileSync(join(folder, name)), folder);
}
