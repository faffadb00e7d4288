// Every figure and plot that a set of labelled photos allows.
import type { Figure } from '../../../shared/evaluation.ts';
import { attentionIn, showsRetina, type Findings } from '../../../shared/findings.ts';
import { BUILT_IN, LESIONS, type Layer, type LayerTable } from '../../../shared/layers.ts';
import { type Task } from '../../../shared/models.ts';
import { axisFor, share, type Plot, type Series } from '../../../shared/plot.ts';
import { DISEASE_KEYS, DISEASES, type Disease, type Eye } from '../../../shared/screening/eye.ts';
import {
  asReferral,
  gradeConfusion,
  kappa,
  sensitivity,
  specificity,
  type GradeCase,
} from './gradeScores.ts';
import * as masks from './maskScores.ts';
import {
  areaUnderRoc,
  calibrationError,
  estimate,
  meanOf,
  precisionRecall,
  reliability,
  rocCurve,
  type Scored,
  type Statistic,
} from './statistics.ts';
import { eyeFindings } from '../../../shared/screening/fields.ts';

type Of<T> = (T & { patient: string })[];

export interface Cases {
  masks: Of<masks.MaskCase>;
  /** `eye` is the same for fields of one eye at one visit. */
  grades: Of<GradeCase & { eye?: string }>;
  diseases: Of<Scored & { disease: Disease; flagged: boolean }>;
  /** The error is in disc diameters, and null where the model placed nothing. */
  landmarks: Of<{ kind: 'disc' | 'fovea'; error: number | null }>;
  quality: Of<Scored>;
  eyes: Of<{ truth: Eye; findings: Findings }>;
}

export const noCases = (): Cases => ({
  masks: [],
  grades: [],
  diseases: [],
  landmarks: [],
  quality: [],
  eyes: [],
});

export interface Scorecard {
  figures: Figure[];
  /** Of the grades. */
  confusion: number[][] | null;
  plots: Plot[];
}

function measured<T>(task: Task, cases: Of<T>, statistics: Record<string, Statistic<T>>): Figure[] {
  return Object.entries(statistics).flatMap(([name, statistic]) => {
    const result = estimate(cases, statistic);
    return result ? [{ task, name, photos: cases.length, ...result }] : [];
  });
}

function maskFigures(cases: Cases['masks'], table: LayerTable): Figure[] {
  const complete = cases.filter(({ counts }) => LESIONS.every((kind) => counts[kind]));
  const allOccur = LESIONS.every((kind) => masks.markedPixels(masks.countsOf(complete, kind)) > 0);
  return [
    ...measured('lesions', allOccur ? complete : [], { 'Lesions, mean AUPR': masks.meanLesionAupr }),
    ...Object.entries(table).flatMap(([layer, { name, kind, network }]) => {
      const photos = cases.flatMap(({ patient, counts }) =>
        counts[layer] ? [{ patient, ...counts[layer] }] : [],
      );
      return measured<masks.MaskCounts>(network, photos, {
        [`${name}, Dice`]: masks.dice,
        ...(kind === 'lesion' && {
          [`${name}, AUPR`]: masks.aupr,
          [`${name}, share found`]: masks.lesionsFound,
          [`${name}, false marks a photo`]: masks.falseLesions,
        }),
      });
    }),
  ];
}

function gradeFigures(cases: Cases['grades']): Figure[] {
  const rightEdema = ({ truth, findings }: GradeCase): boolean =>
    findings.status === 'graded' && findings.edemaRisk === truth.edemaRisk;
  const rightGrade = ({ truth, findings }: GradeCase): boolean =>
    findings.status === 'graded' && findings.grade === truth.grade;
  const healthy = cases.flatMap(({ patient, truth, findings }) =>
    truth.grade === 0 && showsRetina(findings) ? [{ patient, ...findings.counts }] : [],
  );
  const eyes = [...Map.groupBy(cases, ({ eye }) => eye)].flatMap(([eye, fields]) =>
    eye && fields.length > 1
      ? [
          {
            ...fields.reduce((a, b) => (b.truth.grade > a.truth.grade ? b : a)),
            findings: eyeFindings(fields.map(({ findings }) => findings)),
          },
        ]
      : [],
  );
  const main = (of: string): Record<string, Statistic<GradeCase>> => ({
    [`Grade${of}, quadratic kappa`]: kappa,
    [`Referable${of}, AUC`]: (some) => areaUnderRoc(some.map(asReferral)),
    [`Referable${of}, sensitivity`]: sensitivity,
    [`Referable${of}, specificity`]: specificity,
  });
  return [
    ...measured<GradeCase>('grade', cases, {
      ...main(''),
      'Referable, calibration error': (some) => calibrationError(gradedReferrals(some)),
      'Share given no grade': meanOf(({ findings }) => findings.status !== 'graded'),
      'Share flagged for attention': meanOf(({ findings }) => attentionIn(findings).length > 0),
    }),
    ...measured<GradeCase>(
      'grade',
      cases.filter(({ truth }) => truth.edemaRisk !== null),
      {
        'Edema risk, accuracy': meanOf(rightEdema),
        'Edema risk and grade, joint accuracy': meanOf((each) => rightEdema(each) && rightGrade(each)),
      },
    ),
    ...measured<GradeCase>('grade', eyes, main(' by eye')),
    ...LESIONS.flatMap((kind) =>
      measured('lesions', healthy, {
        [`${BUILT_IN[kind].name}, marks on a grade-0 photo`]: meanOf((each) => each[kind]),
      }),
    ),
  ];
}

function gradedReferrals(cases: readonly GradeCase[]): Scored[] {
  return cases.filter(({ findings }) => findings.status === 'graded').map(asReferral);
}

function diseaseFigures(cases: Cases['diseases']): Figure[] {
  const rightWhere =
    (present: boolean): Statistic<Cases['diseases'][number]> =>
    (some) =>
      meanOf(({ flagged }: { flagged: boolean }) => flagged === present)(
        some.filter(({ truth }) => truth === present),
      );
  return DISEASE_KEYS.flatMap((key) =>
    measured(
      'diseases',
      cases.filter(({ disease }) => disease === key),
      {
        [`${DISEASES[key]}, AUC`]: areaUnderRoc,
        [`${DISEASES[key]}, sensitivity`]: rightWhere(true),
        [`${DISEASES[key]}, specificity`]: rightWhere(false),
      },
    ),
  );
}

function fieldFigures({ landmarks, quality, eyes }: Cases): Figure[] {
  return [
    ...(['fovea', 'disc'] as const).flatMap((kind) => {
      const [task, name] =
        kind === 'disc' ? (['disc', 'Disc centre'] as const) : (['field', 'Fovea'] as const);
      const marked = landmarks.filter((mark) => mark.kind === kind);
      const placed = marked.filter(({ error }) => error !== null);
      return [
        ...measured(task, placed, { [`${name}, mean error in DD`]: meanOf(({ error }) => error ?? 0) }),
        ...measured(task, marked, { [`${name}, share placed`]: meanOf(({ error }) => error !== null) }),
      ];
    }),
    ...measured<Scored>('field', quality, { 'Image quality, AUC': areaUnderRoc }),
    ...measured('field', eyes, {
      'Which eye, accuracy': meanOf(({ truth, findings }) => showsRetina(findings) && findings.eye === truth),
    }),
  ];
}

function plotsOf(cases: Cases, table: LayerTable): Plot[] {
  const questions: [string, Scored[]][] = [
    ['Referable', cases.grades.map(asReferral)],
    ...DISEASE_KEYS.map((key): [string, Scored[]] => [
      DISEASES[key],
      cases.diseases.filter(({ disease }) => disease === key),
    ]),
    ['Good quality', cases.quality],
  ];
  const ofQuestions = (curve: typeof rocCurve): Series[] =>
    questions.map(([name, some]) => ({ name, points: curve(some) }));
  const ofLayers = (layers: readonly Layer[], curve: typeof masks.pixelCurve): Series[] =>
    layers.map((layer) => {
      const photos = masks.countsOf(cases.masks, layer);
      return {
        name: table[layer].name,
        colour: table[layer].colour,
        points: masks.markedPixels(photos) > 0 ? curve(photos) : [],
      };
    });
  const detections = ofLayers(
    Object.keys(table).filter((layer) => table[layer].kind === 'lesion'),
    masks.detectionCurve,
  );
  const calibration = reliability(gradedReferrals(cases.grades)).map(({ given, seen }): [number, number] => [
    given,
    seen,
  ]);
  const plots: Plot[] = [
    { title: 'ROC', x: share('1 − specificity'), y: share('Sensitivity'), series: ofQuestions(rocCurve) },
    {
      title: 'Precision and recall',
      x: share('Recall'),
      y: share('Precision'),
      series: ofQuestions(precisionRecall),
    },
    {
      title: 'Calibration',
      x: share('Chance given'),
      y: share('Share that was so'),
      series: [{ name: 'Referable', points: calibration }],
    },
    {
      title: 'Precision and recall of pixels',
      x: share('Recall'),
      y: share('Precision'),
      series: ofLayers(Object.keys(table), masks.pixelCurve),
    },
    {
      title: 'Lesions found',
      x: axisFor(
        'False marks a photo',
        detections.flatMap(({ points }) => points.map(([marks]) => marks)),
      ),
      y: share('Share found'),
      series: detections,
    },
  ];
  return plots
    .map((plot) => ({ ...plot, series: plot.series.filter(({ points }) => points.length > 1) }))
    .filter(({ series }) => series.length > 0);
}

export function scorecard(cases: Cases, table = BUILT_IN): Scorecard {
  return {
    figures: [
      ...gradeFigures(cases.grades),
      ...maskFigures(cases.masks, table),
      ...diseaseFigures(cases.diseases),
      ...fieldFigures(cases),
    ],
    confusion: cases.grades.length > 0 ? gradeConfusion(cases.grades) : null,
    plots: plotsOf(cases, table),
  };
}
