import { progressMeter, type Progress } from '../../../shared/progress.ts';
import { messageOf } from '../problem.ts';
import { addJob, endJob, type JobEnd, type JobRecord, type JobRequest } from '../project/jobRecords.ts';
import type { Project } from '../project/project.ts';
import type { StagedContext } from './job.ts';
import { OCCASIONAL, WorkerProcess } from './workerProcess.ts';
import type { Curves } from '../../../shared/training.ts';

export interface JobStatus extends Progress {
  kind: JobRequest['kind'];
  stage?: string;
  curves?: Curves;
}

export interface LaneOwner {
  project: Project;
  perform: (request: JobRequest, context: StagedContext) => Promise<void>;
  onChange: () => void;
  onEnd: (request: JobRequest, end: JobEnd, failure?: string) => void;
}

const NOT_BEGUN: Progress = { done: 0, total: 0, secondsLeft: null };

/** Runs recorded jobs one after another in its own worker. */
export class Lane {
  readonly worker = new WorkerProcess(undefined, OCCASIONAL);
  status: JobStatus | null = null;
  readonly #owner: LaneOwner;
  readonly #waiting: JobRecord[] = [];
  #running: AbortController | undefined;
  #closed = false;

  constructor(owner: LaneOwner) {
    this.#owner = owner;
  }

  add(request: JobRequest): void {
    this.resume(addJob(this.#owner.project.db, request));
  }

  resume(job: JobRecord): void {
    this.#waiting.push(job);
    if (!this.#running) void this.#drain();
  }

  cancel(): void {
    for (const job of this.#waiting.splice(0)) this.#end(job, 'cancelled');
    this.#running?.abort();
  }

  /** Stops without ending the jobs, so that they resume when the project is next opened. */
  close(): void {
    this.#closed = true;
    this.#running?.abort();
    this.worker.close();
  }

  #end(job: JobRecord, end: JobEnd, failure?: string): void {
    if (this.#closed) return;
    try {
      endJob(this.#owner.project.db, job.id, end);
    } catch (error) {
      // A full disk, most likely. The job stays open, and is safe to repeat.
      failure ??= messageOf(error);
    }
    this.#owner.onEnd(job.request, end, failure);
  }

  async #drain(): Promise<void> {
    const { project, perform, onChange } = this.#owner;
    for (let job = this.#waiting.shift(); job && !this.#closed; job = this.#waiting.shift()) {
      const { kind } = job.request;
      const { signal } = (this.#running = new AbortController());
      let meter = progressMeter();
      let status: JobStatus = { kind, ...NOT_BEGUN };
      const show = (change: Partial<JobStatus>): void => {
        this.status = status = { ...status, ...change };
        onChange();
      };
      const reporting: Omit<StagedContext, 'project' | 'worker'> = {
        onProgress: (done, total) => show(meter(done, total)),
        onCurves: (curves) => show({ curves }),
        onStage(stage) {
          meter = progressMeter();
          show({ stage, ...NOT_BEGUN });
        },
      };
      show({});
      try {
        await perform(job.request, { project, worker: this.worker, signal, ...reporting });
        this.#end(job, 'done');
      } catch (error) {
        if (signal.aborted) this.#end(job, 'cancelled');
        else this.#end(job, 'failed', messageOf(error));
      }
    }
    this.#running = undefined;
    this.status = null;
    if (!this.#closed) onChange();
  }
}
