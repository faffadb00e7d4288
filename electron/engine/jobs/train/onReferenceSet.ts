import { HEADS } from '../../../../shared/models.ts';
import type { BeforeAndAfter } from '../../../../shared/training.ts';
import { lostHealthyEyes, lostSensitivity } from '../../learning/objections.ts';
import { alarmsOf } from '../../learning/questions.ts';
import type { ReferenceFeatures } from '../../learning/referenceFeatures.ts';
import { isHealthy } from '../../learning/referenceSet.ts';
import { meanOf } from '../../learning/statistics.ts';
import { answersOf, type Head } from '../../networks/heads.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import type { WorkerProcess } from '../workerProcess.ts';

/** Compares every head that has changed, on the reference eyes that no retraining has learnt from. */
export async function onReferenceSet(
  worker: WorkerProcess,
  parent: ModelSet,
  child: ModelSet,
): Promise<{ rows: BeforeAndAfter[]; objections: string[] }> {
  const changed = HEADS.filter((task) => child.folders[task] !== parent.folders[task]);
  const keys = changed.flatMap((task) => alarmsOf(task, parent.heads[task]).map(({ key }) => key));
  const before = await worker.run('referenceFeatures', parent, 'judging', keys);
  const after =
    child.networks === parent.networks
      ? before
      : await worker.run('referenceFeatures', child, 'judging', keys);
  const pairs = changed.flatMap((task) =>
    alarmsOf(task, parent.heads[task]).map(({ key, name, chance }) => {
      function row(measure: string, diseased: boolean): BeforeAndAfter {
        const shareRight = (eyes: ReferenceFeatures[], head: Head): number | null =>
          meanOf(({ features }: ReferenceFeatures) => {
            // A disabled flag is still scored at its threshold, or enabling it would always count as a loss of specificity.
            const alarmed = chance(answersOf(head, features)) >= head.thresholds[key];
            return alarmed === diseased;
          })(eyes.filter((eye) => (diseased ? eye.shows.includes(key) : isHealthy(eye))));
        return {
          name: `${name}, ${measure} on the reference set`,
          before: shareRight(before, parent.heads[task]),
          after: shareRight(after, child.heads[task]),
        };
      }
      return [row('sensitivity', true), row('specificity', false)];
    }),
  );
  const objections = pairs.flatMap(([sensitivity, specificity]) => [
    ...lostSensitivity(sensitivity),
    ...lostHealthyEyes(specificity),
  ]);
  return { rows: pairs.flat().filter(({ after }) => after !== null), objections: [...new Set(objections)] };
}
