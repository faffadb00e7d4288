import { hash } from 'node:crypto';
import { Sessions } from '../accounts/sessions.ts';
import type { Evaluation } from '../jobs/evaluateProject.ts';
import type { JobContext } from '../jobs/job.ts';
import type { JobStatus } from '../jobs/lane.ts';
import type { Spread } from '../jobs/study/spreadLabels.ts';
import { OCCASIONAL, WorkerProcess } from '../jobs/workerProcess.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import type { JobRequest } from '../project/jobRecords.ts';
import type { Project } from '../project/project.ts';
import { SESSION_ENDED, type Emit } from './events.ts';
import { FolderWatch } from './folderWatch.ts';
import type { RequestOf } from './jobKinds.ts';
import { JobQueue } from './jobQueue.ts';
import { ListUpdates } from './listUpdates.ts';
import { ProjectAnalysis } from './projectAnalysis.ts';
import { discardUploads, uploadsFolder } from './uploads.ts';

interface Surroundings {
  allowed: (path: string) => boolean;
  emit: Emit;
}

/** The workstation's open project. The API's procedures reach the project through this. */
export class OpenProject {
  /** Sent with every request, so that a window left on another project cannot write into this one. */
  readonly key: string;
  readonly project: Project;
  readonly watch: FolderWatch;
  readonly lists: ListUpdates;
  readonly sessions: Sessions;
  /** By window, the photos that are on screen. */
  readonly viewing = new Map<string, number[]>();
  /** The latest evaluation, kept until the project is closed or other models are adopted. */
  evaluation: Evaluation | null = null;
  /** The latest result of spreading labels, kept until the project is closed. */
  spread: Spread | null = null;
  readonly #around: Surroundings;
  readonly #analysis: ProjectAnalysis;
  readonly #queue: JobQueue;
  // A separate process, so that showing a photo never waits behind a batch.
  readonly #pictures = new WorkerProcess(undefined, OCCASIONAL);

  constructor(project: Project, around: Surroundings) {
    this.key = hash('sha256', project.folder);
    this.project = project;
    this.#around = around;
    this.lists = new ListUpdates(project.db, around.emit);
    this.sessions = new Sessions(project.db, () => around.emit(SESSION_ENDED));
    this.#analysis = new ProjectAnalysis(project, around.emit);
    this.watch = new FolderWatch(project, around.emit, (request) => this.#import(request));
    this.#queue = new JobQueue({ ...around, open: this, analysis: this.#analysis, watch: this.watch });
    discardUploads(project);
    this.#queue.resume();
  }

  get models(): ModelSet {
    return this.#analysis.models;
  }

  /** Whether the bundled models are newer than the base of those in use. */
  get olderModels(): boolean {
    return this.#analysis.outdated;
  }

  /** Why the project's own models cannot be used, in which case nothing is analysed. */
  get damagedModels(): string | null {
    return this.#analysis.findDamage();
  }

  /** For work that somebody is waiting to see. */
  get forScreen(): JobContext {
    return { project: this.project, worker: this.#pictures };
  }

  /** For a published method's answer on one photo, which is too slow to share the pictures' worker. */
  get forResearch(): JobContext {
    return { project: this.project, worker: this.#queue.workerOf('scoring') };
  }

  get uploads(): string {
    return uploadsFolder(this.project);
  }

  /** Every job that has not ended, those that wait included. */
  get jobs(): JobStatus[] {
    return this.#queue.statuses;
  }

  /** Whether one of those jobs has this folder for its output. */
  writesTo(folder: string): boolean {
    return this.#queue.jobs.some(({ request }) => 'out' in request && request.out === folder);
  }

  import(paths: string[], options: Omit<RequestOf<'import'>, 'kind' | 'paths'> = {}): void {
    this.#import({ kind: 'import', paths, ...options });
  }

  start(request: Exclude<JobRequest, { kind: 'import' | 'analyse' }>): void {
    this.#queue.add(request);
  }

  analyse(): void {
    this.#analysis.paused = false;
    this.#queue.add({ kind: 'analyse' });
  }

  cancel(jobId: number): void {
    this.#queue.cancel(jobId);
  }

  /** After an adoption. Photos keep their old predictions until the user has them analysed again. */
  takeUpModels(): void {
    this.#analysis.readModels();
    this.evaluation = null;
    this.#around.emit({ type: 'refresh' });
  }

  /** For a window that has closed, or lost its connection. */
  leave(window: string): void {
    this.viewing.delete(window);
    this.lists.reservations.release(window);
  }

  close(): void {
    this.lists.reservations.clearAll();
    this.sessions.endWhere(() => true);
    this.watch.follow(null);
    this.#queue.close();
    this.#pictures.close();
    this.#analysis[Symbol.dispose]();
    try {
      discardUploads(this.project);
    } catch {
      // A disk error must not prevent closing. The uploads are discarded again when the project is next opened.
    }
    this.project[Symbol.dispose]();
  }

  #import(request: JobRequest): void {
    this.#analysis.paused = false;
    this.#queue.add(request);
  }
}
