import { EYES, gradeEye, suspicionOf } from '../../shared/screening/eye.ts';
import { modelOpinion } from '../../shared/screening/fields.ts';
import { isUrgent, type Outcome, type VisitRead } from '../../shared/screening/outcome.ts';
import { pathwayOf, RULES } from '../../shared/screening/protocols/index.ts';
import { EYE_NAMES } from '../../shared/screening/wording.ts';
import type { VisitView } from '../stores/visits.ts';
import { isEntered } from './entered.ts';
import { earlierReferral } from './wording.ts';

type Seen = Pick<VisitView, 'fields' | 'model'>;

/** A referral for one eye still reports on the other, and says how soon the patient is seen. */
function whenReferring({ fields, model }: Seen, read: VisitRead, outcome: Outcome): string[] {
  const untouched = EYES.filter((eye) => !isEntered(read.eyes[eye])).flatMap((eye) => {
    const own = fields.filter((field) => field.eye === eye);
    const start = `${EYE_NAMES[eye]}: you have entered nothing, so it will be reported as having no retinopathy.`;
    if (!own.some((field) => field.showsMacula))
      return `${start} But no field is known to show its macula clearly.`;
    return modelOpinion(own).referable ? `${start} But the model would refer it.` : [];
  });
  // Severe non-proliferative retinopathy is R2H, which England refers as routine.
  const underrated =
    (model?.grade ?? 0) >= 3 && !isUrgent(outcome) && !(outcome.met.includes('r2h') && model?.grade === 3);
  return [
    ...untouched,
    ...(underrated
      ? ['The model suspects severe or proliferative retinopathy, which would be more urgent.']
      : []),
  ];
}

const modelSeesMaculopathy = (fields: Seen['fields']): boolean =>
  fields.some(
    ({ prediction }) =>
      prediction && 'edemaRisk' in prediction.findings && prediction.findings.edemaRisk === 2,
  );

function whenNotReferring({ fields, model }: Seen, read: VisitRead, { met }: Outcome): string[] {
  const doubts = EYES.flatMap((eye) => {
    const { view, missingReason, diseases } = read.eyes[eye];
    if (view === 'missing')
      return missingReason.trim()
        ? []
        : [`${EYE_NAMES[eye]}: there is no photo and no reason, so the patient will be called back.`];
    const blind =
      gradeEye(read.eyes[eye]).grade !== null &&
      !fields.some((field) => field.eye === eye && field.showsMacula);
    return [
      ...(blind ? [`${EYE_NAMES[eye]}: no field is known to show the macula clearly.`] : []),
      ...(diseases.length > 0
        ? [`${EYE_NAMES[eye]}: another disease is ticked, but no referral is given for it.`]
        : []),
    ];
  });
  // A grader who calls an eye ungradable has already answered a model that does too.
  const examined = met.some((finding) => pathwayOf(finding) === 'examination');
  // The model's grade 2 spans R1 and R2, so a grader who ticks R1's haemorrhages or exudates agrees with it.
  const sawAsMuch =
    model?.grade === 2 &&
    EYES.every((eye) => {
      const own = modelOpinion(fields.filter((field) => field.eye === eye));
      return !own.referable || (own.grade === 2 && gradeEye(read.eyes[eye]).grade === 2);
    }) &&
    EYES.some((eye) => gradeEye(read.eyes[eye]).grade === 2) &&
    !modelSeesMaculopathy(fields);
  const answered = sawAsMuch || (examined && (model?.grade ?? 0) < 2);
  if (model?.serious.length)
    return [`The model refers this visit. ${suspicionOf(model.serious)}.`, ...doubts];
  if (model?.referable)
    return answered ? doubts : ['The model says that this visit should be referred.', ...doubts];
  return model?.attention
    ? ["The model's grade and the lesions that it marked do not agree.", ...doubts]
    : doubts;
}

/** What a grader is asked about before signing a read that may pass over disease, or weakens an earlier referral. */
export function doubtsAbout(
  visit: Pick<VisitView, 'fields' | 'model' | 'provisional' | 'status'>,
  read: VisitRead,
  outcome: Outcome,
): string[] {
  const { days, met } = outcome;
  const refers = met.some((finding) => !['recall', 'examination'].includes(pathwayOf(finding)));
  const earlier = visit.status === 'first' ? visit.provisional : null;
  const weakens =
    earlier &&
    (days > earlier.days ||
      (earlier.cause !== '' && !met.some((finding) => RULES[finding].when.includes('otherCause'))));
  return [
    ...(weakens ? [`${earlierReferral(earlier)} Your read replaces it.`] : []),
    ...(refers ? whenReferring : whenNotReferring)(visit, read, outcome),
  ];
}
