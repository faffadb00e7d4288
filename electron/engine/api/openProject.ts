import { hash } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isWithin } from '../formats/folders.ts';
import { analyseProject } from '../jobs/analyseProject.ts';
import { evaluateProject, type Evaluation } from '../jobs/evaluateProject.ts';
import { Lane, type JobStatus, type LaneOwner } from '../jobs/lane.ts';
import { OCCASIONAL, WorkerProcess } from '../jobs/workerProcess.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { openJobs, type JobRequest } from '../project/jobRecords.ts';
import { originalPath, readOriginal, viewPath, type View } from '../project/photoFiles.ts';
import { getPhoto } from '../project/photos.ts';
import type { Project } from '../project/project.ts';
import { entriesOf } from '../screening/photoEntries.ts';
import type { EngineEvent } from './events.ts';
import { keepProblem, messageOf, Problem } from '../problem.ts';
import { policyOf } from '../project/policy.ts';
import { getVisit, hasPhotos, visitIdOf } from '../project/visits.ts';
import { summarise, type VisitSummary } from '../screening/views.ts';
import { watchFolder } from './folderWatch.ts';
import { suggestPhotos, type Suggestions } from '../jobs/suggestPhotos.ts';
import { trainingFolder } from '../jobs/train/training.ts';
import { trainProject } from '../jobs/train/trainProject.ts';
import { modelsInUse, modelsOf } from '../project/modelVersions.ts';
import type { StagedContext } from '../jobs/job.ts';
import { runStudy } from '../jobs/study/runStudy.ts';
import { spreadLabels, type Spread } from '../jobs/study/spreadLabels.ts';
import type { MethodName } from '../methods/table.ts';
import { Analysts } from '../jobs/analysts.ts';
import { performFileJob } from './fileJobs.ts';

interface Surroundings {
  allowed: (path: string) => boolean;
  emit: (event: EngineEvent) => void;
  grader: () => string | null;
}

/** A project while the workstation has it open: its jobs, and the pictures that it serves. */
export class OpenProject {
  /** Sent with every request, so that a window left on another project cannot write into this one. */
  readonly key: string;
  readonly project: Project;
  models: ModelSet;
  /** Why the project's own models cannot be used, in which case nothing is analysed. */
  damagedModels: string | null = null;
  /** The photos that a grader has open. */
  viewing: number[] = [];
  /** The latest result, which lasts until the project is closed. */
  evaluation: Evaluation | null = null;
  /** Likewise. */
  spread: Spread | null = null;
  readonly #around: Surroundings;
  readonly #files: Lane;
  readonly #analysis: Lane;
  readonly #training: Lane;
  readonly #scoring: Lane;
  readonly #research: Lane;
  // Its own process, so that showing a photo never waits behind a batch.
  readonly #pictures = new WorkerProcess(undefined, OCCASIONAL);
  readonly #analysts = new Analysts(({ backend, reason, tookOver }) => {
    if (tookOver)
      this.#around.emit({ type: 'notice', tone: 'info', text: `${reason} Going on with ${backend}.` });
  });
  #analysisPaused = false;
  #stopWatching: (() => void) | undefined;

  constructor(project: Project, around: Surroundings) {
    this.key = hash('sha256', project.folder);
    this.project = project;
    this.models = this.#readModels();
    this.#around = around;
    const owner: LaneOwner = {
      project,
      perform: (request, context) => this.#perform(request, context),
      onChange: () => {
        around.emit({ type: 'jobs', jobs: this.jobs });
      },
      onEnd: (request, end, failure) => {
        if (request.kind === 'analyse' && end !== 'done') this.#analysisPaused = true;
        if (request.kind === 'train' && end === 'cancelled')
          rmSync(trainingFolder(project), { recursive: true, force: true });
        if (request.kind === 'import' && request.staged) this.#unstage(request.paths);
        if (request.kind === 'import') around.emit({ type: 'layers', photoId: null });
        if (failure) around.emit({ type: 'notice', tone: 'problem', text: failure });
        around.emit({ type: 'refresh' });
      },
    };
    this.#files = new Lane(owner);
    this.#analysis = new Lane(owner);
    this.#training = new Lane(owner);
    this.#scoring = new Lane(owner);
    this.#research = new Lane(owner);

    const unfinished = openJobs(project.db);
    const needed = unfinished.flatMap(({ request }) => (request.kind === 'import' ? request.paths : []));
    const uploads = existsSync(this.uploads)
      ? readdirSync(this.uploads).map((n) => join(this.uploads, n))
      : [];
    this.#unstage(uploads.filter((path) => !needed.includes(path)));
    for (const job of unfinished) this.#laneFor(job.request.kind).resume(job);
  }

  get uploads(): string {
    return join(this.project.folder, 'cache', 'uploads');
  }

  get jobs(): JobStatus[] {
    return this.#lanes.map(({ status }) => status).filter((status) => status !== null);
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

  start(request: Exclude<JobRequest, { kind: 'import' | 'analyse' }>): void {
    this.#laneFor(request.kind).add(request);
  }

  analyse(): void {
    this.#analysisPaused = false;
    if (!this.#analysis.status) this.#analysis.add({ kind: 'analyse' });
  }

  cancel(kind: JobRequest['kind']): void {
    this.#laneFor(kind).cancel();
  }

  /** After an adoption. Photos keep their old predictions until the user has them analysed again. */
  takeUpModels(): void {
    this.models = this.#readModels();
    this.evaluation = null;
    // A batch that is under way goes on, with the new models.
    if (this.#analysis.status) this.#analysis.add({ kind: 'analyse' });
    this.#around.emit({ type: 'refresh' });
  }

  suggestions(): Promise<Suggestions> {
    return suggestPhotos({ project: this.project, worker: this.#scoring.worker }, this.models);
  }

  /** Tells every window that a photo's entry has changed. */
  announce(photoId: number): void {
    const [entry] = entriesOf(this.project.db, [photoId], this.#around.grader());
    this.#around.emit({ type: 'photo', entry });
    this.announceVisit(visitIdOf(this.project.db, photoId));
  }

  announceVisit(visitId: number): void {
    for (const visit of this.summariesOf([visitId])) this.#around.emit({ type: 'visit', visit });
  }

  summariesOf(visitIds: readonly number[]): VisitSummary[] {
    const { db } = this.project;
    const [policy, grader] = [policyOf(db), this.#around.grader()];
    return visitIds
      .filter((id) => hasPhotos(db, id))
      .map((id) => summarise(getVisit(db, id), policy, grader));
  }

  async picture(photoId: number, view: View): Promise<Buffer> {
    const { db, folder } = this.project;
    const photo = getPhoto(db, photoId);
    const path = viewPath(folder, photo, view);
    // Nobody may grade a picture that is not the one imported.
    if (path === originalPath(folder, photo)) return readOriginal(folder, photo);
    if (!existsSync(path)) await this.#pictures.run('renderView', folder, photo, view);
    return readFile(path);
  }

  stagesOf(method: MethodName, photoId: number): Promise<{ name: string; jpeg: string }[]> {
    return this.#scoring.worker.run(
      'methodStages',
      method,
      this.project.folder,
      getPhoto(this.project.db, photoId),
    );
  }

  close(): void {
    this.#stopWatching?.();
    for (const part of [...this.#lanes, this.#pictures]) part.close();
    this.#analysts[Symbol.dispose]();
    this.project[Symbol.dispose]();
  }

  get #lanes(): Lane[] {
    return [this.#files, this.#analysis, this.#training, this.#scoring, this.#research];
  }

  #laneFor(kind: JobRequest['kind']): Lane {
    const lanes = {
      import: this.#files,
      export: this.#files,
      backup: this.#scoring,
      check: this.#scoring,
      analyse: this.#analysis,
      train: this.#training,
      evaluate: this.#scoring,
      study: this.#research,
      spread: this.#research,
    };
    return lanes[kind];
  }

  /** Damaged models must not lock people out of their work. */
  #readModels(): ModelSet {
    this.damagedModels = null;
    try {
      return modelsInUse(this.project);
    } catch (error) {
      this.damagedModels = keepProblem(error).message;
      return modelsOf(this.project, null);
    }
  }

  async #train(request: JobRequest & { kind: 'train' }, context: StagedContext): Promise<void> {
    const { version, adopted } = await trainProject(context, request, request.actor);
    if (adopted) this.takeUpModels();
    const text = `Version ${version} ${adopted ? 'is better, and has been adopted' : 'was not adopted'}. See Models.`;
    this.#around.emit({ type: 'notice', tone: 'result', text });
  }

  #unstage(paths: string[]): void {
    for (const path of paths)
      if (isWithin(path, this.uploads)) rmSync(path, { recursive: true, force: true });
  }

  async #perform(request: JobRequest, context: StagedContext): Promise<void> {
    const [{ allowed, emit }, { models }] = [this.#around, this];
    const onPhoto = (id: number): void => {
      this.announce(id);
      if (request.kind === 'import' && !this.#analysisPaused) this.analyse();
    };
    const job = { ...context, onPhoto };
    if (request.kind === 'analyse' && this.damagedModels)
      throw new Problem(`${this.damagedModels} Under Models, roll back or adopt another version.`);
    if (request.kind === 'analyse')
      await analyseProject(job, {
        models,
        analysts: this.#analysts,
        urgent: () => this.viewing,
        superseded: () => this.models !== models,
      });
    else if (request.kind === 'train') await this.#train(request, job);
    else if (request.kind === 'study') await runStudy(job, request);
    else if (request.kind === 'spread') this.spread = await spreadLabels(job, request.features);
    else if (request.kind === 'evaluate') this.evaluation = await evaluateProject(job, models);
    else emit({ type: 'notice', ...(await performFileJob(job, request, allowed)) });
  }
}
