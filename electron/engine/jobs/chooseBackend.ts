// Chooses the back end for analysis. Each is tried in a process of its own, since a bad driver can crash or hang.
import { BACKEND_NAMES, backendNamed, BACKENDS, bestFirst, type BackendName } from '../networks/backends.ts';
import { keepVerdict, readVerdict, type Verdict } from '../networks/verdict.ts';
import { messageOf, Problem } from '../problem.ts';
import { WorkerProcess } from './workerProcess.ts';

export interface Backend {
  backend: BackendName;
  reason: string;
  /** True if this back end replaced one that failed in mid-batch. */
  tookOver?: boolean;
}

const LONGEST_TRIAL_MS = 120_000;

const trialWorker = (backend: BackendName): WorkerProcess =>
  new WorkerProcess(AbortSignal.timeout(LONGEST_TRIAL_MS), {
    backend,
    attempts: 1,
  });

async function tryBackends(): Promise<Verdict> {
  const verdict: Verdict = { passed: [], failed: [], madeAt: Date.now() };
  for (const backend of BACKEND_NAMES) {
    if ((BACKENDS[backend].system ?? process.platform) !== process.platform) continue;
    using worker = trialWorker(backend);
    try {
      verdict.passed.push({ backend, milliseconds: await worker.run('trial') });
    } catch (error) {
      const cause = worker.pid === undefined ? 'it crashed or hung' : messageOf(error).split('\n')[0];
      verdict.failed.push({ backend, cause });
    }
  }
  if (verdict.passed.length === 0)
    throw new Problem(`Nothing here can run the networks. ${describe(verdict)}`);
  verdict.passed = bestFirst(verdict.passed);
  keepVerdict(verdict);
  return verdict;
}

function describe({ passed, failed }: Verdict): string {
  return [
    ...passed.map(
      ({ backend, milliseconds }) => `${backend} took ${Math.round(milliseconds)} ms in its trial.`,
    ),
    ...failed.map(({ backend, cause }) => `${backend} cannot be used: ${cause.replace(/\.$/, '')}.`),
  ].join(' ');
}

async function asked(name: string): Promise<Backend> {
  const backend = backendNamed(name);
  if (!backend) throw new Problem(`REDFREE_BACKEND must be one of ${BACKEND_NAMES.join(', ')}.`);
  using worker = trialWorker(backend);
  await worker.run('quickCheck').catch((error: unknown) => {
    throw new Problem(`REDFREE_BACKEND asks for ${backend}, but ${messageOf(error).split('\n')[0]}`);
  });
  return { backend, reason: 'REDFREE_BACKEND asks for it.' };
}

let trying: Promise<Verdict> | undefined;

/** The back ends to use, best first: the later ones take over if it fails. */
export async function rankBackends(): Promise<Backend[]> {
  const { REDFREE_BACKEND: name } = process.env;
  if (name) return [await asked(name)];
  // Two trials at once would spoil each other's timing.
  const verdict = readVerdict() ?? (await (trying ??= tryBackends().finally(() => (trying = undefined))));
  return verdict.passed.map(({ backend }) => ({ backend, reason: describe(verdict) }));
}
