import { isDeepStrictEqual } from 'node:util';
import { byKey } from '../../../shared/layers.ts';
import { Lane, type Job, type JobStatus, type LaneOwner } from '../jobs/lane.ts';
import type { WorkerProcess } from '../jobs/workerProcess.ts';
import { addJob, openJobs, type JobRequest } from '../project/jobRecords.ts';
import { noticeTo, toEach } from './events.ts';
import { jobsFor, kindOf, LANES, permissionFor, type JobHost, type LaneName } from './jobKinds.ts';

/** An open project's jobs, each in the lane of its kind. */
export class JobQueue {
  readonly #host: JobHost;
  readonly #lanes: Record<LaneName, Lane>;

  constructor(host: JobHost) {
    this.#host = host;
    const owner: LaneOwner = {
      project: host.open.project,
      async perform(request, context) {
        const job = { ...context, onPhoto: (id: number) => host.open.lists.photoChanged(id) };
        const notice = await kindOf(request).perform(job, request, host);
        if (notice) host.emit(noticeTo(permissionFor(request), notice));
      },
      onStop: (request) => kindOf(request).onStop?.(request, host),
      discard: async (request) => kindOf(request).discard?.(request, host),
      onEnd(request, end, failures) {
        kindOf(request).onEnd?.(request, end, host);
        if (failures.length > 0)
          host.emit(
            noticeTo(permissionFor(request), { tone: 'problem', text: [...new Set(failures)].join('\n') }),
          );
        host.emit({ type: 'refresh' });
      },
      onChange: () => {
        const { statuses } = this;
        host.emit(toEach('annotate', (person) => ({ type: 'jobs', jobs: jobsFor(statuses, person) })));
      },
    };
    this.#lanes = byKey(LANES, () => new Lane(owner));
  }

  get jobs(): Job[] {
    return LANES.flatMap((name) => this.#lanes[name].jobs);
  }

  get statuses(): JobStatus[] {
    return this.jobs.map(({ id, request, progress }) => ({
      id,
      kind: request.kind,
      detail: kindOf(request).detail?.(request),
      ...progress,
    }));
  }

  workerOf(lane: LaneName): WorkerProcess {
    return this.#lanes[lane].worker;
  }

  /** Takes up the jobs that a crash, or closing the project, cut short. */
  resume(): void {
    for (const job of openJobs(this.#host.open.project.db)) this.#lanes[kindOf(job.request).lane].add(job);
  }

  /** Does nothing if the very same work is going to be done anyway. */
  add(request: JobRequest): void {
    const kind = kindOf(request);
    const lane = this.#lanes[kind.lane];
    const willDoIt = ({ request: other, progress: { state } }: Job): boolean =>
      (state === 'waiting' || (state === 'running' && kind.takesNewWork?.(request) === true)) &&
      isDeepStrictEqual(other, request);
    if (!lane.jobs.some(willDoIt)) lane.add(addJob(this.#host.open.project.db, request));
  }

  cancel(id: number): void {
    for (const name of LANES) this.#lanes[name].cancel(id);
  }

  close(): void {
    for (const name of LANES) this.#lanes[name].close();
  }
}
