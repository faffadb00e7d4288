// Suggests other diseases for unlabelled photos, from the labelled ones that they resemble. It records nothing.
import { DISEASE_KEYS, type Disease } from '../../../../shared/screening/eye.ts';
import { byKey } from '../../../../shared/layers.ts';
import type { Provenance } from '../../../../shared/provenance.ts';
import { diseaseAnswers } from '../../learning/questions.ts';
import { isMeasure } from '../../networks/features.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { modelsInUse } from '../../project/modelVersions.ts';
import { allPhotos } from '../../project/photos.ts';
import { provenanceNow } from '../../project/provenance.ts';
import { decidedDiseases } from '../../screening/photoLabel.ts';
import { photoFeatures } from '../photoFeatures.ts';
import type { JobContext } from '../job.ts';
import { methodFeatures } from './methodFeatures.ts';

/** The graph compares every photo with every other. */
const MOST_PHOTOS = 10_000;

export const SPREAD_FEATURES = ['network', 'paper'] as const;

export interface Spread {
  /** The most suspect come first. */
  photos: { id: number; name: string; chances: Record<Disease, number> }[];
  provenance: Provenance;
}

export async function spreadLabels(
  context: JobContext,
  features: (typeof SPREAD_FEATURES)[number],
): Promise<Spread> {
  const { project, worker, onProgress } = context;
  const all = allPhotos(project.db).map((photo) => ({
    ...photo,
    label: decidedDiseases(project.db, photo.id).inForce,
  }));
  if (all.length > MOST_PHOTOS) throw new Problem(`Labels can be spread over at most ${MOST_PHOTOS} photos.`);
  const models = modelsInUse(project);
  const provenance = provenanceNow(project.db, features === 'network' ? models : null, ['diseases']);
  const photos = [];
  for (const [done, photo] of all.entries()) {
    onProgress?.(done, all.length);
    const found = await (features === 'network'
      ? photoFeatures(context, models, photo).then((all) =>
          all?.filter((_, at) => !isMeasure(models.heads.grade.inputs, at)),
        )
      : methodFeatures(context, 'grml', [], photo).catch(keepProblem));
    if (found && !(found instanceof Problem)) photos.push({ ...photo, found });
  }
  const labelled = photos.filter(({ label }) => label);
  const unlabelled = photos.filter(({ label }) => !label);
  const answers = labelled.map(({ label }) => diseaseAnswers(label?.present ?? []));
  if (!answers.some((each) => each.includes(1)) || answers.every((each) => each.includes(1)))
    throw new Problem('Spreading needs some photos labelled with a disease, and some labelled with none.');
  const chances = await worker.run(
    'spreadDiseases',
    [...labelled, ...unlabelled].map(({ found }) => found),
    answers,
  );
  const worst = ({ chances }: Spread['photos'][number]): number => Math.max(...Object.values(chances));
  const suggested = unlabelled
    .map(({ id, name }, i) => ({
      id,
      name,
      chances: byKey(DISEASE_KEYS, (disease) => chances[labelled.length + i][DISEASE_KEYS.indexOf(disease)]),
    }))
    .sort((a, b) => worst(b) - worst(a));
  return { photos: suggested, provenance };
}
