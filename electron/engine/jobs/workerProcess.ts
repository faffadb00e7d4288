import { fork, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { APP_FOLDER } from '../locations.ts';
import { Problem } from '../problem.ts';
import type { Reply, Request, Tasks } from './tasks.ts';
import { workerEnvironment, type WorkerSettings } from './workerEnvironment.ts';

const SCRIPT = join(APP_FOLDER, 'dist', 'engine', 'worker.js');
/** Far beyond any one photo on the slowest back end. A file that hangs a decoder must not hang a batch. */
const PATIENCE_MS = 10 * 60_000;

/** For the app's workers that are needed now and then, and start in under a second. */
export const OCCASIONAL = { restsAfterMs: 30_000, frugal: true };

export class WorkerStopped extends Problem {}
/** Unlike a crash, a hang is not retried: it would most likely cost the same wait. */
export class WorkerHung extends Problem {}

interface Options extends WorkerSettings {
  /** How many times a task is tried before worker crashes fail it. */
  attempts?: number;
  /** The idle time after which the process exits to free its memory. Only for workers that keep no state between tasks. */
  restsAfterMs?: number;
}

/** A child process that does one task at a time. If it dies, as when memory runs out, a new one does the task again. */
export class WorkerProcess {
  readonly #options: Options;
  #child: ChildProcess | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #rest: NodeJS.Timeout | undefined;
  #closed = false;

  /** Aborting the signal closes the worker, even in mid-task. */
  constructor(signal?: AbortSignal, options: Options = {}) {
    this.#options = options;
    signal?.addEventListener('abort', () => this.close());
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  run<T extends keyof Tasks>(task: T, ...args: Parameters<Tasks[T]>): Promise<Awaited<ReturnType<Tasks[T]>>> {
    const result = this.#queue.then(() => this.#attempt({ task, args }, this.#options.attempts ?? 2));
    this.#queue = result.catch(() => undefined);
    return result as Promise<Awaited<ReturnType<Tasks[T]>>>;
  }

  close(): void {
    this.#closed = true;
    this.#child?.kill('SIGKILL');
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #start(): ChildProcess {
    // Its output is dropped, because decoders print file names and those can name patients.
    const child = fork(SCRIPT, {
      serialization: 'advanced',
      stdio: 'ignore',
      // Pixels live outside the heap, so a large nursery costs 200 MB and gains nothing.
      execArgv: ['--max-semi-space-size=4', '--expose-gc'],
      env: workerEnvironment(this.#options),
    });
    const forget = (): void => {
      if (this.#child === child) this.#child = undefined;
    };
    return child.on('exit', forget).on('error', forget);
  }

  #restWhenIdle(child: ChildProcess): void {
    if (this.#options.restsAfterMs === undefined) return;
    this.#rest = setTimeout(() => {
      this.#child = undefined;
      child.kill('SIGKILL');
    }, this.#options.restsAfterMs).unref();
  }

  async #attempt(request: Request, attempts: number): Promise<unknown> {
    try {
      return await this.#send(request);
    } catch (error) {
      if (attempts > 1 && error instanceof WorkerStopped && !this.#closed)
        return this.#attempt(request, attempts - 1);
      throw error;
    }
  }

  #send(request: Request): Promise<unknown> {
    if (this.#closed) throw new Error('The worker has been closed.');
    clearTimeout(this.#rest);
    const child = (this.#child ??= this.#start());
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        end();
        this.#child = undefined;
        child.kill('SIGKILL');
        reject(
          new WorkerHung(`Redfree gave up on this after ${PATIENCE_MS / 60_000} minutes with no result.`),
        );
      }, PATIENCE_MS);
      const end = (): void => {
        clearTimeout(timer);
        child.off('message', settle).off('exit', died).off('error', died);
      };
      const settle = (reply: Reply): void => {
        end();
        this.#restWhenIdle(child);
        if ('value' in reply) resolve(reply.value);
        else reject(reply.isProblem ? new Problem(reply.failure) : new Error(reply.failure));
      };
      const died = (): void => {
        end();
        reject(new WorkerStopped('The worker process stopped while it had this file.'));
      };
      child.on('message', settle).on('exit', died).on('error', died).send(request);
    });
  }
}
