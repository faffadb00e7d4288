// The workers that analyse photos. There are two, so that one decodes or encodes while the other runs its networks.
import { availableParallelism, totalmem } from 'node:os';
import { BACKENDS } from '../networks/backends.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { keepVerdict } from '../networks/verdict.ts';
import { messageOf, Problem } from '../problem.ts';
import { rankBackends, type Backend } from './chooseBackend.ts';
import { WorkerHung, WorkerProcess, WorkerStopped } from './workerProcess.ts';

/** A third worker would raise total memory use to 3 GB. */
const ANALYSTS = availableParallelism() > 1 && totalmem() > 3.5e9 ? 2 : 1;
/** Longer than the pause between two patients at a camera. */
const REST_MS = 15 * 60_000;
const THREADS = Math.ceil(availableParallelism() / ANALYSTS);

/**
 * Works through what `next` gives, on each slot as it comes free. `next` is asked again whenever a slot does, so more
 * may arrive meanwhile. A failure ends it, once the work under way has ended.
 */
export async function onFreeWorkers<T>(
  next: () => T | undefined,
  work: (item: T, slot: number) => Promise<void>,
): Promise<void> {
  const busy = new Map<number, Promise<number>>();
  try {
    for (;;) {
      for (let slot = 0; slot < ANALYSTS; slot++) {
        const item = busy.has(slot) ? undefined : next();
        if (item !== undefined)
          busy.set(
            slot,
            work(item, slot).then(() => slot),
          );
      }
      if (busy.size === 0) return;
      busy.delete(await Promise.race(busy.values()));
    }
  } finally {
    await Promise.allSettled(busy.values());
  }
}

const onCard = ({ backend }: Backend): boolean => BACKENDS[backend].onCard;

interface Slot {
  backend: Backend;
  worker: WorkerProcess;
  /** Which process has loaded which models. */
  loaded?: string;
}

export class Analysts implements Disposable {
  readonly #slots = new Map<number, Slot>();
  readonly #closing = new AbortController();
  readonly #onBackend: ((backend: Backend) => void) | undefined;
  readonly #rank: () => Promise<Backend[]>;
  #ranked: Promise<Backend[]> | undefined;

  /** `onBackend` is called with the first back end, and with each fallback that takes over. */
  constructor(onBackend?: (backend: Backend) => void, rank = rankBackends) {
    this.#onBackend = onBackend;
    this.#rank = rank;
  }

  get pids(): number[] {
    return [...this.#slots.values()].flatMap(({ worker }) => worker.pid ?? []);
  }

  /**
   * Does one photo's work on the worker of a slot from `onFreeWorkers`. Returns the cause if that photo failed;
   * throws if none could succeed, as when the models are unusable.
   */
  async analyse<T extends object>(
    number: number,
    models: ModelSet,
    work: (worker: WorkerProcess) => Promise<T>,
  ): Promise<T | string> {
    for (;;) {
      const slot = await this.#slot(number);
      const suspect = onCard(slot.backend);
      let ready = false;
      try {
        await this.#ready(slot, models);
        ready = true;
        return await work(slot.worker);
      } catch (error) {
        this.#closing.signal.throwIfAborted();
        const hung = error instanceof WorkerHung;
        if (ready && hung) {
          // The graphics card may have hung, so it is dropped rather than make the next photo wait as long.
          if (suspect) await this.#dismiss(slot.backend, error);
          return error.message;
        }
        const ofTheFile = error instanceof Problem && !hung && !(error instanceof WorkerStopped);
        if (ready && (ofTheFile || !suspect)) return messageOf(error);
        if ((ofTheFile && !suspect) || !(await this.#dismiss(slot.backend, error))) throw error;
      }
    }
  }

  /** Throws if the models are unusable. */
  async load(models: ModelSet): Promise<void> {
    await this.analyse(0, models, () => Promise.resolve({}));
  }

  /** For work on a result that has no need of a back end. */
  async worker(number: number): Promise<WorkerProcess> {
    return (await this.#slot(number)).worker;
  }

  [Symbol.dispose](): void {
    this.#closing.abort();
  }

  async #backends(): Promise<Backend[]> {
    this.#ranked ??= this.#rank().then((ranked) => {
      this.#onBackend?.(ranked[0]);
      return ranked;
    });
    return this.#ranked.catch((error: unknown) => {
      this.#ranked = undefined;
      throw error;
    });
  }

  async #slot(number: number): Promise<Slot> {
    const [backend] = await this.#backends();
    this.#closing.signal.throwIfAborted();
    const old = this.#slots.get(number);
    if (old?.backend === backend) return old;
    old?.worker.close();
    // A task is not retried on a graphics card that has crashed a worker.
    const attempts = onCard(backend) ? 1 : undefined;
    const slot = {
      backend,
      worker: new WorkerProcess(this.#closing.signal, {
        backend: backend.backend,
        threads: THREADS,
        attempts,
        restsAfterMs: REST_MS,
      }),
    };
    this.#slots.set(number, slot);
    return slot;
  }

  async #ready(slot: Slot, models: ModelSet): Promise<void> {
    const { backend, worker } = slot;
    const state = (): string => [worker.pid, models.version].join();
    if (slot.loaded === state()) return;
    await worker.run(onCard(backend) ? 'quickCheck' : 'backend').catch((error: unknown) => {
      throw new Error(messageOf(error));
    });
    await worker.run('loadModels', models);
    slot.loaded = state();
  }

  /** Drops a failed back end, and returns whether another takes over. The next start tests them all again. */
  async #dismiss(failed: Backend, error: unknown): Promise<boolean> {
    const ranked = await this.#backends();
    if (ranked[0] !== failed) return true;
    keepVerdict(null);
    if (ranked.length === 1) {
      this.#ranked = undefined;
      return false;
    }
    ranked.shift();
    ranked[0].reason = `The ${failed.backend} back end failed: ${messageOf(error).split('\n')[0]}`;
    this.#onBackend?.({ ...ranked[0], tookOver: true });
    return true;
  }
}
