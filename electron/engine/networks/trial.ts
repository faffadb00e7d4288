// Checks and times the back end that this process was started with.
import { join } from 'node:path';
import { BUNDLED_NETWORKS, type NetworkTask } from '../../../shared/models.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { Problem } from '../problem.ts';
import { startBackend } from './backend.ts';
import { BACKENDS } from './backends.ts';
import { readCard, type NetworkCard } from './cards.ts';
import { chancesOf, disposeOf, loadNetwork, type Network } from './network.ts';
import { errorsOf, pattern, referenceOf } from './reference.ts';

/** The weights are float16, which the recorded outputs were not. */
const TOLERANCE = 0.02;
/** For the smallest network, which takes a processor a tenth of this. A software driver would take minutes on the rest. */
const SLOWEST_MS = 500;
const TIMED_AT = 512;

async function withNetwork<T>(task: NetworkTask, work: (network: Network) => Promise<T>): Promise<T> {
  // Started before loading, so that a back end's failure is not blamed on the model.
  await startBackend();
  const network = await loadNetwork(
    join(BUNDLED_MODELS, task),
    readCard(join(BUNDLED_MODELS, task), task) as NetworkCard,
  );
  return work(network).finally(() => disposeOf(network.model));
}

function check(task: NetworkTask): Promise<void> {
  return withNetwork(task, async (network) => {
    const errors = await errorsOf(network, pattern(network.card.input.size), referenceOf(task).pattern);
    if (!errors.every((error) => error < TOLERANCE))
      throw new Problem(`it gave wrong results for the ${task} network`);
  });
}

/** The quickest of some runs, since other programs disturb any one. */
function time(task: NetworkTask, size: number, runs: number): Promise<number> {
  return withNetwork(task, async ({ card, ...rest }) => {
    const network = { ...rest, card: { ...card, input: { ...card.input, size } } };
    const crop = pattern(size);
    // The first run compiles.
    await chancesOf([network], crop);
    let quickest = Infinity;
    for (let run = 0; run < runs; run++) {
      const started = performance.now();
      await chancesOf([network], crop);
      quickest = Math.min(quickest, performance.now() - started);
    }
    return quickest;
  });
}

/** A quick check that the back end starts and computes. */
export const quickCheck = (): Promise<void> => check('disc');

/** Checks the back end, and returns its benchmark time in milliseconds. */
export async function trial(): Promise<number> {
  const { onCard } = BACKENDS[(await startBackend()).backend];
  if (onCard && (await time('disc', 128, 1)) > SLOWEST_MS) throw new Problem('it is too slow');
  // A driver can be right on small tensors and wrong on large ones.
  for (const task of onCard ? BUNDLED_NETWORKS : (['disc'] as const)) await check(task);
  return time('vessels', TIMED_AT, 3);
}
