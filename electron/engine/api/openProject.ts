import { hash } from 'node:crypto';
import type { Evaluation } from '../jobs/evaluateProject.ts';
import type { JobContext } from '../jobs/job.ts';
import type { JobStatus } from '../jobs/lane.ts';
import { researchGradeOf, type PhotoResearchGrade } from '../jobs/study/researchGrades.ts';
import type { Spread } from '../jobs/study/spreadLabels.ts';
import { OCCASIONAL, WorkerProcess } from '../jobs/workerProcess.ts';
import type { MethodName } from '../../../shared/methods.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import type { JobRequest } from '../project/jobRecords.ts';
import type { View } from '../project/photoFiles.ts';
import { getPhoto } from '../project/photos.ts';
import { policyOf } from '../project/policy.ts';
import type { Project } from '../project/project.ts';
import { getVisit, hasPhotos, visitIdOf } from '../project/visits.ts';
import { entriesOf } from '../screening/photoEntries.ts';
import { summarise, type VisitSummary } from '../screening/views.ts';
import type { EngineEvent } from './events.ts';
import { FolderWatch } from './folderWatch.ts';
import type { RequestOf } from './jobKinds.ts';
import { JobQueue } from './jobQueue.ts';
import { pictureOf } from './pictures.ts';
import { ProjectAnalysis } from './projectAnalysis.ts';
import { discardUploads, uploadsFolder } from './uploads.ts';

interface Surroundings {
  allowed: (path: string) => boolean;
  emit: (event: EngineEvent) => void;
  grader: () => string | null;
}

/** The workstation's open project. The API's procedures reach the project through this. */
export class OpenProject {
  /** Sent with every request, so that a window left on another project cannot write into this one. */
  readonly key: string;
  readonly project: Project;
  readonly watch: FolderWatch;
  /** The photos that a grader has open. */
  viewing: number[] = [];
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

  /** Tells every window that a photo's entry has changed. */
  announce(photoId: number): void {
    const { db } = this.project;
    const visitId = visitIdOf(db, photoId);
    // The grades of the visit's other fields can depend on whether this photo shows the macula.
    const partners = getVisit(db, visitId).fields.filter(
      ({ prediction }) =>
        prediction && 'maculaUnseen' in prediction.findings && prediction.findings.maculaUnseen,
    );
    for (const entry of entriesOf(
      db,
      [...new Set([photoId, ...partners.map(({ id }) => id)])],
      this.#around.grader(),
    ))
      this.#around.emit({ type: 'photo', entry });
    this.announceVisit(visitId);
  }

  announceVisit(visitId: number): void {
    for (const visit of this.summariesOf([visitId])) this.#around.emit({ type: 'visit', visit });
  }

  summariesOf(visitIds: readonly number[]): VisitSummary[] {
    const { db } = this.project;
    const policy = policyOf(db);
    const grader = this.#around.grader();
    return visitIds
      .filter((id) => hasPhotos(db, id))
      .map((id) => summarise(getVisit(db, id), policy, grader));
  }

  picture(photoId: number, view: View): Promise<Buffer> {
    return pictureOf(this.project, this.#pictures, photoId, view);
  }

  stagesOf(method: MethodName, photoId: number): Promise<{ name: string; jpeg: string }[]> {
    const { db, folder } = this.project;
    return this.#queue.workerOf('scoring').run('methodStages', method, folder, getPhoto(db, photoId));
  }

  researchGrade(method: MethodName, photoId: number): Promise<PhotoResearchGrade> {
    const context = { project: this.project, worker: this.#queue.workerOf('scoring') };
    return researchGradeOf(context, this.models, method, photoId);
  }

  close(): void {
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
