import { hash } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../formats/folders.ts';
import { analyseProject } from '../jobs/analyseProject.ts';
import { evaluateProject, type Evaluation } from '../jobs/evaluateProject.ts';
import { describeExport, exportProject } from '../jobs/export/exportProject.ts';
import { describeImport, importFiles } from '../jobs/import/importFiles.ts';
import type { JobContext } from '../jobs/job.ts';
import { Lane, type JobStatus, type LaneOwner } from '../jobs/lane.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import type { ModelSet } from '../networks/cards.ts';
import { openJobs, type JobRequest } from '../project/jobRecords.ts';
import { viewPath, type View } from '../project/photoFiles.ts';
import { getPhoto } from '../project/photos.ts';
import type { Project } from '../project/project.ts';
import { worklist } from '../project/worklist.ts';
import type { EngineEvent } from './events.ts';
import { messageOf } from '../problem.ts';
import { policyOf } from '../project/policy.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { summarise } from '../screening/views.ts';
import { watchFolder } from './folderWatch.ts';

interface Surroundings {
  models: ModelSet;
  allowed: (path: string) => boolean;
  emit: (event: EngineEvent) => void;
  grader: () => string | null;
}

/** A project while the workstation has it open: its jobs, and the pictures that it serves. */
export class OpenProject {
  /** Sent with every request, so that a window left on another project cannot write into this one. */
  readonly key: string;
  readonly project: Project;
  readonly models: ModelSet;
  /** The photos that a grader has open. */
  viewing: number[] = [];
  /** The latest result, which lasts until the project is closed. */
  evaluation: Evaluation | null = null;
  readonly #around: Surroundings;
  readonly #files: Lane;
  readonly #analysis: Lane;
  // Its own process, so that showing a photo never waits behind a batch.
  readonly #pictures = new WorkerProcess();
  #analysisPaused = false;
  #stopWatching: (() => void) | undefined;

  constructor(project: Project, around: Surroundings) {
    this.key = hash('sha256', project.folder);
    this.project = project;
    this.models = around.models;
    this.#around = around;
    const owner: LaneOwner = {
      project,
      perform: (request, context) => this.#perform(request, context),
      onChange: () => {
        around.emit({ type: 'jobs', jobs: this.jobs });
      },
      onEnd: (request, end, failure) => {
        if (request.kind === 'analyse' && end !== 'done') this.#analysisPaused = true;
        if (request.kind === 'import' && request.staged) this.#unstage(request.paths);
        if (request.kind === 'import') around.emit({ type: 'layers', photoId: null });
        if (failure) around.emit({ type: 'notice', tone: 'problem', text: failure });
        around.emit({ type: 'refresh' });
      },
    };
    this.#files = new Lane(owner);
    this.#analysis = new Lane(owner);

    const unfinished = openJobs(project.db);
    const needed = unfinished.flatMap(({ request }) => (request.kind === 'import' ? request.paths : []));
    const uploads = existsSync(this.uploads)
      ? readdirSync(this.uploads).map((n) => join(this.uploads, n))
      : [];
    this.#unstage(uploads.filter((path) => !needed.includes(path)));
    for (const job of unfinished) (job.request.kind === 'analyse' ? this.#analysis : this.#files).resume(job);
  }

  get uploads(): string {
    return join(this.project.folder, 'cache', 'uploads');
  }

  get jobs(): JobStatus[] {
    return [this.#files.status, this.#analysis.status].filter((status) => status !== null);
  }

  import(paths: string[], options: { staged?: boolean; base?: string } = {}): void {
    this.#analysisPaused = false;
    this.#files.add({ kind: 'import', paths, ...options });
  }

  watch(folder: string | null): void {
    this.#stopWatching?.();
    const onError = (error: unknown): void =>
      this.#around.emit({
        type: 'notice',
        tone: 'problem',
        text: `The watched folder cannot be read: ${messageOf(error)}`,
      });
    this.#stopWatching =
      folder === null
        ? undefined
        : watchFolder(this.project, folder, (path) => this.import([path], { base: folder }), onError);
  }

  start(request: JobRequest & { kind: 'export' | 'evaluate' }): void {
    this.#files.add(request);
  }

  analyse(): void {
    this.#analysisPaused = false;
    if (!this.#analysis.status) this.#analysis.add({ kind: 'analyse' });
  }

  cancel(kind: JobRequest['kind']): void {
    (kind === 'analyse' ? this.#analysis : this.#files).cancel();
  }

  /** Tells every window that a photo's entry has changed. */
  announce(photoId: number): void {
    const [entry] = worklist(this.project.db, this.models.version, photoId);
    this.#around.emit({ type: 'photo', entry });
    this.announceVisit(visitIdOf(this.project.db, photoId));
  }

  announceVisit(visitId: number): void {
    const { db } = this.project;
    this.#around.emit({
      type: 'visit',
      visit: summarise(getVisit(db, visitId), policyOf(db), this.#around.grader()),
    });
  }

  async pictureFile(photoId: number, view: View): Promise<string> {
    const { db, folder } = this.project;
    const photo = getPhoto(db, photoId);
    const path = viewPath(folder, photo, view);
    if (!existsSync(path)) await this.#pictures.run('renderView', folder, photo, view);
    return path;
  }

  close(): void {
    this.#stopWatching?.();
    for (const part of [this.#files, this.#analysis, this.#pictures]) part.close();
    this.project[Symbol.dispose]();
  }

  #unstage(paths: string[]): void {
    for (const path of paths)
      if (isWithin(path, this.uploads)) rmSync(path, { recursive: true, force: true });
  }

  async #perform(request: JobRequest, context: JobContext): Promise<void> {
    const { allowed, emit, models } = this.#around;
    const onPhoto = (id: number): void => {
      this.announce(id);
      if (request.kind === 'import' && !this.#analysisPaused) this.analyse();
    };
    const job = { ...context, onPhoto };
    if (request.kind === 'analyse') await analyseProject(job, { models, urgent: () => this.viewing });
    else if (request.kind === 'evaluate') this.evaluation = await evaluateProject(job, models);
    else if (request.kind === 'export')
      emit({ type: 'notice', tone: 'result', text: describeExport(await exportProject(job, request)) });
    else
      emit({
        type: 'notice',
        tone: 'info',
        text: describeImport(await importFiles(job, request.paths, { allowed, base: request.base })),
      });
  }
}
