// Checks and times the back end that this process was started with.
import { NETWORKS, type NetworkTask } from '../../../shared/models.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { Problem } from '../problem.ts';
import { startBackend, type Started } from './backend.ts';
import { readModelSet } from './modelSet.ts';
import { chancesOf, disposeOf, loadNetwork, type Network } from './network.ts';
import { errorsOf, pattern, referenceOf } from './reference.ts';
import { onGpu } from './verdict.ts';

/** The weights are float16, which the recorded outputs were not. */
const TOLERANCE = 0.02;
/** For the smallest network, which takes a processor a tenth of this. A software driver would take minutes on the rest. */
const SLOWEST_MS = 500;
const TIMED_AT = 512;

async function withNetwork<T>(task: NetworkTask, work: (network: Network) => Promise<T>): Promise<T> {
  const { folders, cards } = readModelSet(BUNDLED_MODELS);
  const network = await loadNetwork(folders[task], cards[task]);
  return work(network).finally(() => disposeOf(network.model));
}

function check(task: NetworkTask): Promise<void> {
  return withNetwork(task, async (network) => {
    const errors = await errorsOf(network, pattern(network.card.input.size), referenceOf(task).pattern);
    if (!errors.every((error) => error < TOLERANCE))
      throw new Problem(`it gave wrong results for the ${task} network`);
  });
}

function time(task: NetworkTask, size: number): Promise<number> {
  return withNetwork(task, async ({ card, ...rest }) => {
    const [network, crop] = [{ ...rest, card: { ...card, input: { ...card.input, size } } }, pattern(size)];
    // The first run compiles.
    await chancesOf([network], crop);
    const started = performance.now();
    await chancesOf([network], crop);
    return performance.now() - started;
  });
}

/** Enough to show that the back end starts and computes. */
export async function glance(): Promise<Started> {
  const started = await startBackend();
  await check('disc');
  return started;
}

export async function trial(): Promise<Started & { milliseconds: number }> {
  const started = await glance();
  if (onGpu(started.backend)) {
    if ((await time('disc', 128)) > SLOWEST_MS) throw new Problem(`it is too slow (${started.device})`);
    // A driver can be right on small tensors and wrong on large ones.
    for (const task of NETWORKS) await check(task);
  }
  return { ...started, milliseconds: await time('vessels', TIMED_AT) };
}
