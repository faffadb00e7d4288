// The one thing that the home page suggests doing next.
import type { Permission } from '../../shared/accounts.ts';
import type { Purpose } from '../../shared/purposes.ts';
import { counted } from '../../shared/words.ts';
import type { Answers } from '../engine/client.ts';

export interface Standing {
  purpose: Purpose;
  photos: { all: number; graded: number };
  visits: Record<'all' | 'mine' | 'signed', number>;
  allows: (permission: Permission) => boolean;
  toConfirm: number;
  masks: Record<keyof Answers['project']['maskProgress'], { count: number }>;
}

export type Step =
  | 'import'
  | 'confirm'
  | 'read'
  | 'handOver'
  | 'reports'
  | 'disputed'
  | 'begun'
  | 'notBegun'
  | 'masks'
  | 'label'
  | 'score';

export interface NextStep {
  /** Absent if it is for someone else to take. */
  step?: Step;
  title: string;
  text: string;
  action: string;
}

const NEEDS: Partial<Record<Step, Permission>> = {
  import: 'screen',
  disputed: 'arbitrate',
  reports: 'administer',
  masks: 'administer',
  score: 'administer',
};

function inScreening({ visits, toConfirm }: Standing): NextStep {
  if (toConfirm > 0)
    return {
      step: 'confirm',
      title: `Confirm the patients of ${counted(toConfirm, 'visit')}`,
      text: "Redfree has grouped the new photos by their names and times. Check the groups against the clinic's list.",
      action: 'Confirm the patients',
    };
  if (visits.mine > 0)
    return {
      step: 'read',
      title: `${counted(visits.mine, 'visit waits', 'visits wait')} for you`,
      text: 'Those with the highest risk come first. Grade each eye, then sign.',
      action: 'Read the visits',
    };
  if (visits.signed < visits.all)
    return {
      step: 'handOver',
      title: `${counted(visits.all - visits.signed, 'visit waits', 'visits wait')} for another grader`,
      text: 'You have read all that you can. A second read or an arbitration must be signed by someone else.',
      action: 'Change who is working',
    };
  return {
    step: 'reports',
    title: 'Every visit has been signed',
    text: 'Export a PDF report for each patient, with the referral list.',
    action: 'Export the reports',
  };
}

function inAnnotation({ masks: { disputed, begun, notBegun }, allows }: Standing): NextStep {
  if (disputed.count > 0 && (allows('arbitrate') || begun.count + notBegun.count === 0))
    return {
      step: 'disputed',
      title: `Settle the masks of ${counted(disputed.count, 'photo')}`,
      text: 'Two versions of a mask differ, so neither can be exported or learnt from.',
      action: 'Settle the differences',
    };
  if (begun.count > 0)
    return {
      step: 'begun',
      title: `Finish ${counted(begun.count, 'photo')}`,
      text: 'A photo is finished when its four lesion layers and its optic disc are approved.',
      action: 'Go on annotating',
    };
  if (notBegun.count > 0)
    return {
      step: 'notBegun',
      title: `Annotate ${counted(notBegun.count, 'photo')}`,
      text: 'The model proposes the lesions. Correct its proposal, then approve each layer.',
      action: 'Start annotating',
    };
  return {
    step: 'masks',
    title: 'Every photo is finished',
    text: "Export the masks in IDRiD's layout or as COCO.",
    action: 'Export the masks',
  };
}

function inModels({ photos, masks }: Standing): NextStep {
  if (photos.graded === 0 && masks.notBegun.count === photos.all)
    return {
      step: 'label',
      title: 'Give the photos labels',
      text: 'Scoring and retraining need grades or masks. Grade the photos here, or import a table of grades.',
      action: 'Grade the photos',
    };
  return {
    step: 'score',
    title: 'See how the models do on your photos',
    text: 'Score them against your labels. If they fall short, retrain them.',
    action: 'Open Scores',
  };
}

function ofProject(standing: Standing): NextStep {
  if (standing.photos.all > 0)
    return { screening: inScreening, annotation: inAnnotation, models: inModels }[standing.purpose](standing);
  return {
    step: 'import',
    title: 'Import your photos',
    text: 'Choose a folder, or drop one on this window. Redfree copies the photos into the project and analyses them.',
    action: 'Choose a folder',
  };
}

export function nextStep(standing: Standing): NextStep {
  const next = ofProject(standing);
  const needs = next.step && NEEDS[next.step];
  if (!needs || standing.allows(needs)) return next;
  return {
    title: 'Nothing waits for you',
    text: `The next step is a colleague's: ${next.step === 'import' ? 'import photos' : next.action.toLowerCase()}.`,
    action: '',
  };
}
