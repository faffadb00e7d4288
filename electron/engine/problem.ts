/** A failure that the user can act on. Its message is written for them, and shown as it is. */
export class Problem extends Error {}

/** By the start of the system's code or SQLite's. */
const DISK_FAULTS: [RegExp, string][] = [
  [
    /^(ENOSPC|EDQUOT|SQLITE_FULL)/,
    'The disk is full. All that was saved before is safe: free some space, and try again.',
  ],
  [
    /^(EROFS|EACCES|EPERM|SQLITE_READONLY|SQLITE_CANTOPEN)/,
    'The folder is read-only, or not yours to use. Copy it elsewhere, or have its permissions changed.',
  ],
  [
    /^(EIO|ESTALE|SQLITE_IOERR)/,
    'The disk or network share is full, or has stopped answering. Check it, then open the project again.',
  ],
  [/^SQLITE_CORRUPT/, "The project's database is damaged. Open its latest backup."],
];

/** The system's own messages name files, which can name patients, and this may end up in a log. */
export function messageOf(error: unknown): string {
  const fault = DISK_FAULTS.find(([codes]) => codes.test(codeOf(error) ?? ''));
  if (fault) return fault[1];
  if (!(error instanceof Error)) return String(error);
  // Node gives this code for any folder that it fails to make, whatever the cause.
  if (codeOf(error) === 'ENOENT' && 'syscall' in error && error.syscall === 'mkdir')
    return 'A folder could not be made: its disk is read-only, full or not connected.';
  return 'path' in error ? `A file could not be used (${error.message.split(',')[0]}).` : error.message;
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** For `catch`: a Problem becomes a value, and anything else, such as a full disk, is thrown on. */
export function keepProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}
