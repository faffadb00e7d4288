import { app } from 'electron';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { FromEngine, ToEngine } from '../../shared/desktop.ts';

/** An installed engine lies outside the asar, which its own Node cannot read. */
const ROOT = app.isPackaged ? join(process.resourcesPath, 'engine') : join(__dirname, '..', '..');
const NODE = join(ROOT, 'node_modules', 'node', 'bin', 'node');
const SCRIPT = join(ROOT, 'dist', 'engine', 'desktop.js');
/** An engine that dies more often than this in a minute is reported, not restarted. */
const RESTARTS = 3;
const LONGEST_CLOSING_MS = 30_000;

export interface EngineListener {
  /** The engine is up, at first or after a restart, and this one-time address opens it. */
  onReady: (address: string, restarted: boolean) => void;
  onBusy: (busy: boolean) => void;
  onGivenUp: (cause: string) => void;
}

/** Starts the engine under its own Node, and starts it again on the same project if it dies. */
export class Engine {
  readonly #listener: EngineListener;
  readonly #answers = new Map<number, (address?: string) => void>();
  readonly #granted: string[] = [];
  #child: ChildProcess | undefined;
  #project: string | null = null;
  #deaths: number[] = [];
  #requests = 0;
  #port = '0';
  #stopping: Promise<void> | undefined;

  constructor(listener: EngineListener) {
    this.#listener = listener;
  }

  start(): void {
    let cause = 'It stopped without giving a reason.';
    // On the same port the page lives on, and saves what it still holds.
    const args = [SCRIPT, this.#port, this.#project ?? ''];
    const child = spawn(NODE, args, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], windowsHide: true });
    this.#child = child;
    child.on('message', (message: FromEngine) => {
      if (message.type === 'project') this.#project = message.folder;
      else if (message.type === 'busy') this.#listener.onBusy(message.busy);
      else if (message.type === 'failed') cause = message.message;
      else this.#answers.get(message.id)?.(message.address);
    });
    child.on('error', (error) => (cause = error.message));
    child.on('close', () => {
      if (this.#child !== child) return;
      this.#listener.onBusy(false);
      this.#deaths = [...this.#deaths.filter((at) => Date.now() - at < 60_000), Date.now()];
      if (this.#deaths.length <= RESTARTS) this.start();
      else this.#listener.onGivenUp(cause);
    });
    void this.#ask({ type: 'grant', id: ++this.#requests, paths: this.#granted });
    void this.invite().then((address) => {
      this.#port = new URL(address).port;
      this.#listener.onReady(address, this.#deaths.length > 0);
    });
  }

  async invite(): Promise<string> {
    return (await this.#ask({ type: 'invite', id: ++this.#requests })) ?? '';
  }

  async grant(paths: string[]): Promise<void> {
    this.#granted.push(...paths);
    await this.#ask({ type: 'grant', id: ++this.#requests, paths });
  }

  /** The engine closes its project and exits when its channel closes. This waits for that. */
  stop(): Promise<void> {
    return (this.#stopping ??= this.#close());
  }

  async #close(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (!child?.connected) return;
    child.disconnect();
    await once(child, 'exit', { signal: AbortSignal.timeout(LONGEST_CLOSING_MS) }).catch(() =>
      child.kill('SIGKILL'),
    );
  }

  #ask(message: ToEngine): Promise<string | undefined> {
    return new Promise((resolve) => {
      this.#answers.set(message.id, (address) => {
        this.#answers.delete(message.id);
        resolve(address);
      });
      if (this.#child?.connected) this.#child.send(message);
    });
  }
}
