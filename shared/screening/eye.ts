// What a grader records for one eye, and the grades that follow from it.
import type { EdemaRisk, Grade } from '../grading.ts';

export const EYES = ['right', 'left'] as const;
export type Eye = (typeof EYES)[number];

/**
 * The least international grade and undivided R grade (0 to 3) that each feature means. R0 is "no feature of diabetic retinopathy",
 * so a feature of maculopathy makes R1; an exudate or a cotton wool spot elsewhere does so only with another feature.
 */
export const FEATURES = {
  microaneurysm: { name: 'Microaneurysms', grade: 1, r: 1 },
  haemorrhage: { name: 'Haemorrhages', grade: 2, r: 1 },
  exudate: { name: 'Hard exudates', grade: 2, r: 0 },
  cottonWool: { name: 'Cotton wool spots', grade: 2, r: 0 },
  exudateNearFovea: { name: 'Exudate within 1 DD of the fovea', grade: 2, r: 1 },
  exudateGroup: { name: 'Group of exudates in the macula', grade: 2, r: 1 },
  redNearFovea: { name: 'MA or haemorrhage within 1 DD', grade: 1, r: 1 },
  venousLoop: { name: 'Venous loop', grade: 2, r: 1 },
  blots: { name: 'Multiple blot haemorrhages', grade: 2, r: 2 },
  haemorrhagesInPart: { name: 'Over 20 haemorrhages or microaneurysms in 1 to 3 quadrants', grade: 2, r: 2 },
  haemorrhagesAllRound: { name: 'Over 20 haemorrhages in each quadrant', grade: 3, r: 2 },
  beading: { name: 'Venous beading in one quadrant', grade: 2, r: 2 },
  beadingInTwo: { name: 'Venous beading in two or more', grade: 3, r: 2 },
  reduplication: { name: 'Venous reduplication', grade: 2, r: 2 },
  irma: { name: 'IRMA', grade: 2, r: 2 },
  prominentIrma: { name: 'Prominent IRMA', grade: 3, r: 2 },
  newVessels: { name: 'New vessels', grade: 4, r: 3 },
  preretinal: { name: 'Preretinal or vitreous haemorrhage', grade: 4, r: 3 },
  fibrosis: { name: 'Preretinal fibrosis', grade: 4, r: 3 },
  stableTreated: { name: 'Stable after scatter laser', grade: 4, r: 3 },
  laser: { name: 'Laser scars', grade: 0, r: 0 },
} satisfies Record<string, { name: string; grade: Grade; r: number }>;

export type Feature = keyof typeof FEATURES;
export const FEATURE_KEYS = Object.keys(FEATURES) as Feature[];

export const DISEASES = { glaucoma: 'Glaucoma', amd: 'AMD', myopia: 'Pathological myopia' };
export type Disease = keyof typeof DISEASES;
export const DISEASE_KEYS = Object.keys(DISEASES) as Disease[];

/** The display name of a model flag, which need not be a disease that graders can tick. */
export function flagName(flag: string): string {
  const known = DISEASE_KEYS.find((disease) => disease === flag);
  return known ? DISEASES[known] : flag[0].toUpperCase() + flag.slice(1).replaceAll(/[_-]/g, ' ');
}

/** The general flag is named only where no particular one is raised. */
export function suspicionOf(serious: readonly string[]): string {
  const particular = serious
    .filter((flag) => flag !== 'other_abnormality')
    .map((flag) => flagName(flag).toLowerCase());
  return `Suspected ${particular.join(' or ') || 'other serious abnormality'}`;
}

/** Best first. */
export const ACUITIES = [
  '6/5',
  '6/6',
  '6/9',
  '6/12',
  '6/18',
  '6/24',
  '6/36',
  '6/60',
  'worse than 6/60',
] as const;

export interface EyeRead {
  /** `missing` means that there is no photo of this eye's retina. */
  view: 'gradable' | 'ungradable' | 'missing';
  missingReason: string;
  features: Feature[];
  typedGrade: Grade | null;
  acuity: (typeof ACUITIES)[number] | null;
  diseases: Disease[];
}

export function unremarkableEye(photographed: boolean): EyeRead {
  const view = photographed ? 'gradable' : 'missing';
  return { view, missingReason: '', features: [], typedGrade: null, acuity: null, diseases: [] };
}

/** Null is "not established", never "none". */
export interface EyeResult {
  grade: Grade | null;
  edemaRisk: EdemaRisk | null;
  r: number | null;
  m: number | null;
  laser: boolean;
}

export function gradeEye({ view, features, typedGrade, acuity }: EyeRead): EyeResult {
  const has = (...any: Feature[]): boolean => any.some((feature) => features.includes(feature));
  const fromFeatures = Math.max(0, ...features.map((feature) => FEATURES[feature].grade));
  const grade = Math.max(fromFeatures, typedGrade ?? 0) as Grade;
  const laser = has('laser', 'stableTreated');
  const poorSight = acuity !== null && ACUITIES.indexOf(acuity) >= ACUITIES.indexOf('6/12');
  const maculopathy = has('exudateNearFovea', 'exudateGroup') || (has('redNearFovea') && poorSight);
  // Referable disease that is visible overrides poor quality; anything less proves nothing.
  if (view === 'missing' || (view === 'ungradable' && grade < 2 && !maculopathy)) {
    return { grade: null, edemaRisk: null, r: null, m: null, laser };
  }

  // A grade entered above what the ticked features imply leaves the other scales unset: no scale is derived from another.
  const described = grade === fromFeatures;
  const cleared = view === 'gradable' && described;
  const exudates = has('exudateNearFovea') ? 2 : has('exudate', 'exudateGroup') ? 1 : 0;
  const r = Math.max(0, ...features.map((feature) => FEATURES[feature].r));
  // Laser hides how far the disease once went, so a quiet treated eye is neither "none" nor "mild".
  const treated = laser && grade < 2;
  return {
    grade: treated ? null : grade,
    edemaRisk: exudates || (view === 'gradable' && (described || grade < 2) ? 0 : null),
    r: (described && !treated) || r === 3 ? r : null,
    m: maculopathy ? 1 : cleared ? 0 : null,
    laser,
  };
}

export function nhsGrade({ r, m, laser }: EyeResult): string {
  return [r !== null && `R${r}`, m !== null && `M${m}`, laser && 'P1'].filter(Boolean).join(' ');
}
