import { GROUPS, type Group } from '../../../shared/evaluation.ts';
import { showsRetina } from '../../../shared/findings.ts';
import { distance } from '../../../shared/geometry.ts';
import { isLesion, LAYERS, LESIONS, type Layer } from '../../../shared/layers.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import { mean, scoreGrades, type GradedPair, type GradeScores } from '../learning/gradeScores.ts';
import { scoreMasks, type MaskCounts, type MaskScores } from '../learning/maskScores.ts';
import { hasSeen, type ModelSet } from '../networks/cards.ts';
import { finalLandmark, landmarksOf } from '../project/landmarks.ts';
import { truthOf } from '../project/layers.ts';
import { allPhotos } from '../project/photos.ts';
import { loadMap, predictionOf } from '../project/predictions.ts';
import { photoLabel } from '../screening/photoLabel.ts';
import { IMPORTED } from './import/intake.ts';
import type { JobContext } from './job.ts';

export interface GroupScores {
  group: Group;
  masks: (MaskScores & { layer: Layer })[];
  /** Over MA, HE, EX and SE, where all four have one. */
  meanLesionAupr: number | null;
  grades: GradeScores | null;
  /** The mean error is in pixels, over the photos where the model placed one. */
  fovea: { photos: number; notPlaced: number; meanError: number | null } | null;
}

export interface Evaluation {
  model: string;
  /** Photos that the current models have not analysed, and so are in no score. */
  notAnalysed: number;
  groups: GroupScores[];
}

interface Tally {
  masks: { layer: Layer; counts: MaskCounts }[];
  grades: GradedPair[];
  foveaErrors: (number | null)[];
}

/** What a photo that was not seen as a retina is scored with: its lesions count as missed. */
const NOTHING: ProbabilityMap & { threshold: number } = {
  values: new Uint8Array(4),
  size: 2,
  square: { left: 0, top: 0, side: 1 },
  threshold: 0.5,
};

function summarise(group: Group, { masks: counted, grades, foveaErrors }: Tally): GroupScores {
  const masks = LAYERS.flatMap((layer) => {
    const counts = counted.filter((entry) => entry.layer === layer).map((entry) => entry.counts);
    return counts.length > 0 ? [{ layer, ...scoreMasks(counts) }] : [];
  });
  const auprs = masks.flatMap(({ layer, aupr }) => (isLesion(layer) && aupr !== null ? [aupr] : []));
  const placed = foveaErrors.filter((error) => error !== null);
  const photos = foveaErrors.length;
  return {
    group,
    masks,
    meanLesionAupr: auprs.length === LESIONS.length ? mean(auprs) : null,
    grades: grades.length > 0 ? scoreGrades(grades) : null,
    fovea: photos > 0 ? { photos, notPlaced: photos - placed.length, meanError: mean(placed) } : null,
  };
}

export async function evaluateProject(
  { project: { db }, worker, signal, onProgress }: JobContext,
  models: ModelSet,
): Promise<Evaluation> {
  const seen = hasSeen(models);
  const tallies = new Map<Group, Tally>();
  const photos = allPhotos(db);
  let notAnalysed = 0;

  for (const [done, photo] of photos.entries()) {
    onProgress?.(done, photos.length);
    const prediction = predictionOf(db, photo.id, models.version);
    if (!prediction) {
      notAnalysed++;
      continue;
    }
    const { findings } = prediction;
    const tallyFor = (tasks: Parameters<typeof seen>[1], assisted: boolean): Tally => {
      const group = seen(photo.hash, tasks) ? 'trained_on' : assisted ? 'assisted' : 'independent';
      const tally = tallies.get(group) ?? { masks: [], grades: [], foveaErrors: [] };
      tallies.set(group, tally);
      return tally;
    };

    const truth = truthOf(db, photo);
    for (const layer of LAYERS) {
      const known = truth[layer];
      if (!known.found) continue;
      const map = showsRetina(findings) ? loadMap(db, prediction.id, layer) : NOTHING;
      const counts = await worker.run('countMask', map, known.mask, photo, isLesion(layer));
      signal?.throwIfAborted();
      tallyFor([layer === 'VS' ? 'vessels' : 'lesions'], known.fromProposal).masks.push({ layer, counts });
    }
    const read = photoLabel(db, photo.id);
    // Lesions can override a poor view, so the lesion network has a part in every grade.
    if (read && read.verdict !== 'ungradable')
      tallyFor(['grader', 'lesions'], read.modelVisible).grades.push({ truth: read.verdict, findings });
    const marks = landmarksOf(db, photo.id);
    const fovea = finalLandmark(marks, 'fovea');
    if (fovea) {
      const placed = showsRetina(findings) ? findings.fovea : null;
      const imported = marks.some(({ point, author }) => point === fovea && author === IMPORTED);
      tallyFor(['field'], !imported).foveaErrors.push(placed && distance(placed, fovea));
    }
  }
  onProgress?.(photos.length, photos.length);
  const groups = GROUPS.flatMap((group) => {
    const tally = tallies.get(group);
    return tally ? [summarise(group, tally)] : [];
  });
  return { model: models.version, notAnalysed, groups };
}
