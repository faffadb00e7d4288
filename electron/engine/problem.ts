/** A failure that the user can act on. Its message is written for them, and shown as it is. */
export class Problem extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** For `catch`: a Problem becomes a value, and anything else, such as a full disk, is thrown on. */
export function keepProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}
