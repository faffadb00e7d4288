import { analyseProject } from '../jobs/analyseProject.ts';
import { Analysts } from '../jobs/analysts.ts';
import type { JobContext } from '../jobs/job.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { keepProblem, Problem } from '../problem.ts';
import { isOutdated, modelsInUse, modelsOf } from '../project/modelVersions.ts';
import type { Project } from '../project/project.ts';
import { noticeTo, type Emit } from './events.ts';

/** Damaged models must not lock people out of their work, so the bundled ones are loaded instead, with analysis disabled. */
function readModels(project: Project): { models: ModelSet; damage: string | null; outdated: boolean } {
  try {
    const models = modelsInUse(project);
    return { models, damage: null, outdated: isOutdated(models) };
  } catch (error) {
    return { models: modelsOf(project, null), damage: keepProblem(error).message, outdated: false };
  }
}

/** An open project's models, and the workers that analyse its photos with them. */
export class ProjectAnalysis implements Disposable {
  /** Set when analysis is cancelled or fails, so that a running import does not restart it. */
  paused = false;
  readonly #project: Project;
  readonly #emit: Emit;
  readonly #analysts: Analysts;
  #inUse: ReturnType<typeof readModels>;

  constructor(project: Project, emit: Emit) {
    this.#project = project;
    this.#emit = emit;
    this.#inUse = readModels(project);
    this.#analysts = new Analysts(({ backend, reason, tookOver }) => {
      if (tookOver)
        emit(noticeTo('administer', { tone: 'info', text: `${reason} Going on with ${backend}.` }));
    });
  }

  get models(): ModelSet {
    return this.#inUse.models;
  }

  get outdated(): boolean {
    return this.#inUse.outdated;
  }

  /** Why the models cannot be used. Damaged ones are read again, since a good copy may have been imported. */
  findDamage(): string | null {
    if (this.#inUse.damage === null) return null;
    const { damage } = (this.#inUse = readModels(this.#project));
    if (damage === null) this.#emit({ type: 'refresh' });
    return damage;
  }

  readModels(): void {
    this.#inUse = readModels(this.#project);
  }

  /** Switches to other models if they are adopted meanwhile. `urgent` gives the photos to analyse first. */
  async run(job: JobContext, urgent: () => number[]): Promise<void> {
    const damage = this.findDamage();
    if (damage !== null)
      throw new Problem(
        `${damage} Under Models → Retraining, import a good copy, roll back or adopt another version.`,
      );
    const { models } = this;
    const superseded = (): boolean => this.models !== models;
    await analyseProject(job, { models, analysts: this.#analysts, urgent, superseded });
    if (superseded()) await this.run(job, urgent);
  }

  [Symbol.dispose](): void {
    this.#analysts[Symbol.dispose]();
  }
}
