// Measures how much of what is lost on an unseen camera retraining wins back (docs/accuracy.md).
// Usage: node test/bench/retraining.ts FOLDER grade|lesions|order [OPTIONS OF TRAIN]. `order` needs the project that `grade` leaves.
import { mean, range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { judge } from '../../electron/engine/analysis/judge.ts';
import { contentHash } from '../../electron/engine/formats/photo.ts';
import { WorkerProcess } from '../../electron/engine/jobs/workerProcess.ts';
import { asReferral, kappa } from '../../electron/engine/learning/gradeScores.ts';
import { gradeAnswers } from '../../electron/engine/learning/questions.ts';
import { refitHead } from '../../electron/engine/learning/refit.ts';
import { areaUnderRoc } from '../../electron/engine/learning/statistics.ts';
import { labelNext } from '../../electron/engine/learning/suggestions.ts';
import { answersOf } from '../../electron/engine/networks/heads.ts';
import { hasSeen } from '../../electron/engine/networks/modelSet.ts';
import { learningParts } from '../../electron/engine/project/learningParts.ts';
import { observationOf } from '../../electron/engine/project/observations.ts';
import { allPhotos } from '../../electron/engine/project/photos.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { gradeToLearn } from '../../electron/engine/screening/trainingLabels.ts';
import { redfreeJson } from '../support/cli.ts';
import { DATA } from '../support/files.ts';
import { filesUnder } from '../support/projects.ts';
import { bundled } from '../support/unseenCamera.ts';
import { throughOtherCamera } from './camera.ts';

const [folder, step, ...options] = process.argv.slice(2);
const BATCH = 20;

/** Copies a part of IDRiD with its labels, less the test photos that the bundled models have seen. */
async function photographAgain(part: string, keep: (name: string) => boolean, into: string) {
  const seen = hasSeen(bundled);
  for (const [n, name] of filesUnder(join(DATA, 'idrid', part))
    .filter(keep)
    .entries()) {
    const [from, to] = [join(DATA, 'idrid', part, name), join(into, part, name)];
    const leaked = name.includes('Testing') && seen(contentHash(readFileSync(from)), ['grader', 'lesions']);
    if (leaked || existsSync(to)) continue;
    mkdirSync(dirname(to), { recursive: true });
    writeFileSync(to, name.endsWith('.jpg') ? await throughOtherCamera(from, n) : readFileSync(from));
  }
}

async function retrain(target: string, part: string, keep: (name: string) => boolean) {
  const [photos, project] = [join(folder, `${target} photos`), join(folder, target)];
  await photographAgain(part, keep, photos);
  await redfreeJson('import', project, photos);
  if (target === 'grade') await redfreeJson('run', project);
  const started = Date.now();
  const result = await redfreeJson('train', project, '--target', target, ...options);
  console.log(JSON.stringify({ seconds: (Date.now() - started) / 1000, result }));
}

/** Reveals the training labels a batch at a time, and refits after each, as a grader who retrains would. */
async function compareOrders() {
  using project = openProject(join(folder, 'grade'));
  using worker = new WorkerProcess();
  const { db } = project;
  const parts = learningParts(db);
  const [pool, heldOut] = ['training', 'held-out'].map((part) =>
    allPhotos(db).flatMap((photo) => {
      const [seen, truth] = [
        observationOf(db, photo.id, bundled.networks)?.observation,
        gradeToLearn(db, photo).label?.truth,
      ];
      if (parts.get(photo.id) !== part || !truth || !seen || !('features' in seen)) return [];
      return [
        {
          id: photo.id,
          patient: photo.hash,
          seen,
          truth,
          features: seen.features,
          answers: gradeAnswers(truth),
        },
      ];
    }),
  );
  const rehearsed = await worker.run('referenceFeatures', bundled, 'rehearsed', ['referable']);

  function run(start: number, choose: 'label next' | 'random') {
    const shuffled = shuffler(randomLcg(start))([...pool]);
    let [labelled, grade] = [shuffled.slice(0, 0), bundled.heads.grade];
    return range(4).map((round) => {
      const rest = shuffled.filter((photo) => !labelled.includes(photo));
      // Both orders begin from the same random batch.
      const ids =
        choose === 'random' || round === 0
          ? rest.slice(0, BATCH).map(({ id }) => id)
          : labelNext(
              rest.map((photo) => ({ ...photo, answers: answersOf(grade, photo.features).slice(0, 4) })),
              labelled.map(({ features }) => features),
              BATCH,
            );
      labelled = [...labelled, ...rest.filter(({ id }) => ids.includes(id))];
      grade = refitHead('grade', bundled.heads.grade, labelled, rehearsed).head;
      const cases = heldOut.map(({ truth, seen }) => ({
        truth,
        findings: judge(seen, { ...bundled.heads, grade }),
      }));
      return { kappa: kappa(cases), auc: areaUnderRoc(cases.map(asReferral)) };
    });
  }
  for (const choose of ['label next', 'random'] as const) {
    const runs = range(1, 9).map((start) => run(start, choose));
    const means = range(4).map((round) =>
      (['kappa', 'auc'] as const).map((key) => mean(runs, (each) => each[round][key])?.toFixed(3)),
    );
    console.log(choose, `kappa and AUC after each ${BATCH} labels:`, means.join('  '));
  }
}

const everyThird = (name: string) =>
  !name.includes('Training Set') || Number(/\d+/.exec(basename(name))) % 3 === 0;
if (step === 'grade') await retrain('grade', 'B. Disease Grading', everyThird);
else if (step === 'lesions') await retrain('lesions', 'A. Segmentation', () => true);
else await compareOrders();
