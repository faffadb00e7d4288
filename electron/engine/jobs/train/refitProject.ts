// Moves a project from an older base to the bundled models, by repeating its retraining on top of them.
import { depthsOf } from '../../../../shared/training.ts';
import { NOT_BETTER } from '../../learning/objections.ts';
import { retrainedIn } from '../../networks/lineage.ts';
import { Problem } from '../../problem.ts';
import {
  isOutdated,
  modelsInUse,
  modelsOf,
  versionInUse,
  type VersionId,
} from '../../project/modelVersions.ts';
import type { StagedContext } from '../job.ts';
import { Refusal } from './refusal.ts';
import { discardWork, keepChild, trainChild, type Child, type TrainingResult } from './trainProject.ts';

const INSTEAD = 'To use the bundled models as they are, adopt them.';

/**
 * Each step becomes a version, and is compared with the models in use. The last is adopted unless a step did worse than
 * those. It need not do better, since the new base has gains that held-out grades cannot measure.
 */
export async function refitProject(
  context: Omit<StagedContext, 'worker'>,
  minutes: number,
  actor: string,
): Promise<TrainingResult> {
  const { project } = context;
  const inUseId = versionInUse(project.db);
  const inUse = modelsInUse(project);
  if (!isOutdated(inUse)) throw new Problem('The models in use already rest on the bundled ones.');
  const refusals: Refusal[] = [];
  const steps: Child[] = [];
  // Masks first, since the grade reads them.
  const targets = retrainedIn(inUse.cards).toReversed();
  let parent = modelsOf(project, null);
  for (const target of targets) {
    try {
      const child = await trainChild(context, { target, depth: depthsOf(target)[0], minutes }, parent, inUse);
      steps.push(child);
      parent = child.models;
    } catch (error) {
      // Thorough training of one head rewrites the other too, for which there may never have been labels.
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error);
    }
  }
  const last = steps.at(-1);
  if (!last)
    throw new Problem(`${refusals.at(-1)?.message ?? 'Nothing in these models was retrained.'} ${INSTEAD}`);

  let parentId: VersionId = null;
  const objections = new Set<string>();
  function keep(step: Child): TrainingResult {
    for (const each of step.report.objections) if (each !== NOT_BETTER) objections.add(each);
    const report = { ...step.report, objections: [...objections], comparedWith: inUseId };
    const result = keepChild(
      project,
      { ...step, report },
      { parentId, inUseId, actor, adopting: step === last },
    );
    parentId = result.version;
    return result;
  }
  steps.slice(0, -1).forEach(keep);
  const result = keep(last);
  steps.forEach(discardWork);
  return result;
}
