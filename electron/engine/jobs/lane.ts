import { progressMeter, type Progress } from '../../../shared/progress.ts';
import type { Curves } from '../../../shared/training.ts';
import { messageOf } from '../problem.ts';
import { endJob, type JobEnd, type JobRecord, type JobRequest } from '../project/jobRecords.ts';
import type { Project } from '../project/project.ts';
import type { StagedContext } from './job.ts';
import { OCCASIONAL, WorkerProcess } from './workerProcess.ts';

interface JobProgress extends Progress {
  /** A job that was cancelled or has failed is stopping until what it wrote has been removed. */
  state: 'waiting' | 'running' | 'stopping';
  stage?: string;
  curves?: Curves;
}

export interface Job extends JobRecord {
  progress: JobProgress;
}

/** A job as the windows show it. */
export interface JobStatus extends JobProgress {
  id: number;
  kind: JobRequest['kind'];
  /** On-screen text that distinguishes the job from others of its kind. */
  detail?: string;
}

export interface LaneOwner {
  project: Project;
  perform: (request: JobRequest, context: StagedContext) => Promise<void>;
  /** Called as soon as a job is cancelled or fails. */
  onStop: (request: JobRequest) => void;
  /** Called after a cancelled or failed job stops but before its end is recorded, so a crash cannot orphan its output. */
  discard: (request: JobRequest) => Promise<void>;
  onEnd: (request: JobRequest, end: JobEnd, failures: string[]) => void;
  onChange: () => void;
}

const NOT_BEGUN: Progress = { done: 0, total: 0, secondsLeft: null };

/** Runs recorded jobs one after another in its own worker. */
export class Lane {
  readonly worker = new WorkerProcess(undefined, OCCASIONAL);
  readonly #owner: LaneOwner;
  readonly #jobs = new Map<number, Job>();
  #running: AbortController | undefined;
  #closed = false;

  constructor(owner: LaneOwner) {
    this.#owner = owner;
  }

  /** The jobs that have not ended, oldest first. */
  get jobs(): Job[] {
    return [...this.#jobs.values()];
  }

  add(record: JobRecord): void {
    this.#jobs.set(record.id, { ...record, progress: { state: 'waiting', ...NOT_BEGUN } });
    if (this.#running) this.#owner.onChange();
    else void this.#drain();
  }

  /** Does nothing to a job that is not here, which may just have ended. */
  cancel(id: number): void {
    const job = this.#jobs.get(id);
    if (!job || job.progress.state === 'stopping') return;
    const begun = job.progress.state === 'running';
    this.#stop(job);
    if (begun) this.#running?.abort();
    else void this.#end(job, 'cancelled');
  }

  /** Stops without ending the jobs, so that they resume when the project is next opened. */
  close(): void {
    this.#closed = true;
    this.#running?.abort();
    this.worker.close();
  }

  #show(job: Job, change: Partial<JobProgress>): void {
    job.progress = { ...job.progress, ...change };
    if (!this.#closed) this.#owner.onChange();
  }

  #stop(job: Job): void {
    this.#owner.onStop(job.request);
    this.#show(job, { state: 'stopping' });
  }

  async #end({ id, request }: Job, end: JobEnd, failures: string[] = []): Promise<void> {
    if (end !== 'done')
      await this.#owner.discard(request).catch((error: unknown) => failures.push(messageOf(error)));
    if (this.#closed) return;
    try {
      endJob(this.#owner.project.db, id, end);
    } catch (error) {
      // A full disk, most likely. The job stays open, and is safe to repeat.
      failures.push(messageOf(error));
    }
    this.#jobs.delete(id);
    this.#owner.onChange();
    this.#owner.onEnd(request, end, failures);
  }

  #contextFor(job: Job, signal: AbortSignal): StagedContext {
    let meter = progressMeter();
    return {
      project: this.#owner.project,
      worker: this.worker,
      signal,
      onProgress: (done, total) => this.#show(job, meter(done, total)),
      onCurves: (curves) => this.#show(job, { curves }),
      onStage: (stage) => {
        meter = progressMeter();
        this.#show(job, { stage, ...NOT_BEGUN });
      },
    };
  }

  async #run(job: Job): Promise<void> {
    const { signal } = (this.#running = new AbortController());
    this.#show(job, { state: 'running' });
    try {
      await this.#owner.perform(job.request, this.#contextFor(job, signal));
    } catch (error) {
      if (job.progress.state === 'stopping') return this.#end(job, 'cancelled');
      if (this.#closed) return;
      this.#stop(job);
      return this.#end(job, 'failed', [messageOf(error)]);
    }
    return this.#end(job, 'done');
  }

  async #drain(): Promise<void> {
    const next = (): Job | undefined => this.jobs.find(({ progress }) => progress.state === 'waiting');
    for (let job = next(); job && !this.#closed; job = next()) await this.#run(job);
    this.#running = undefined;
  }
}
