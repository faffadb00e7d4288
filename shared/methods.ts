// What the screens and files say of each published method. The engine's table.ts has their code.
import { DISEASES } from './screening/eye.ts';
import type { Metric } from './studies.ts';

export interface MethodDescription {
  title: string;
  summary: string;
  classes: readonly string[];
  /** The class of each grade from 0 to 4. Null where the classes are diseases, of which an eye may have several. */
  classOf: readonly number[] | null;
  /** The paper's figures, by the name of our row. */
  published: { data: string; rows: Partial<Record<string, Partial<Record<Metric, number>>>> } | null;
}

const DRDR2_ACCURACY = {
  'Neural network': 0.926,
  'Decision tree': 0.912,
  'Naive Bayes': 0.853,
  'Linear SVM': 0.787,
  'Polynomial SVM': 0.791,
  'RBF SVM': 0.772,
  'Logistic regression': 0.79,
  'k-NN': 0.759,
  AdaBoost: 0.6,
};

/** Each AUC is the mean over the three diseases. */
const GRML_AUC = {
  'Graph, both': 0.847,
  'SVM, both': 0.803,
  'k-NN, both': 0.779,
  'Graph, global features': 0.808,
  'SVM, global features': 0.767,
  'k-NN, global features': 0.743,
  'Graph, visual words': 0.793,
  'SVM, visual words': 0.759,
  'k-NN, visual words': 0.734,
};

export const onMaskRcnn = (row: string): string => `${row}, Mask R-CNN`;

const DESCRIPTIONS = {
  wang: {
    title: 'Boosted deep features (Wang 2018)',
    summary:
      'DenseNet-121 describes several turned and zoomed copies of the green channel. Boosted trees grade the photo from the mean and the spread of those descriptions.',
    classes: ['None', 'Mild', 'Moderate', 'Severe', 'Proliferative'],
    classOf: [0, 1, 2, 3, 4],
    published: null,
  },
  drdr2: {
    title: 'Lesion instances as features (DRDr II)',
    summary:
      "Mask R-CNN finds each microaneurysm and exudate, and a classifier grades the photo from their number, size and position. Rows that do not name Mask R-CNN use the lesions that Redfree's own model marks.",
    classes: ['None or mild', 'Moderate', 'Severe or proliferative'],
    classOf: [0, 0, 1, 2, 2],
    published: {
      data: 'EyePACS',
      rows: Object.fromEntries(
        Object.entries(DRDR2_ACCURACY).map(([row, accuracy]) => [onMaskRcnn(row), { accuracy }]),
      ),
    },
  },
  prasad: {
    title: 'Morphology and a random forest (Prasad et al. 2018)',
    summary:
      'Simple image filters pick out vessels, red lesions and exudates. A random forest grades the photo from its texture, and a table of rules grades it from the number of lesions.',
    classes: ['None', 'Mild', 'Moderate', 'Severe or proliferative'],
    classOf: [0, 1, 2, 3, 3],
    published: { data: 'DIARETDB1 and Messidor', rows: { 'Random forest': { accuracy: 0.912 } } },
  },
  grml: {
    title: 'Graph-regularised multi-label learning (Chen et al. 2014)',
    summary:
      'Photos that look alike are linked, and labels for three diseases spread along the links. The paper claims that this gains from unlabelled photos, so some rows hide most of the labels.',
    classes: Object.values(DISEASES),
    classOf: null,
    published: {
      data: 'SiMES',
      rows: Object.fromEntries(Object.entries(GRML_AUC).map(([row, auc]) => [row, { auc }])),
    },
  },
  entropy: {
    title: 'Entropy images (Lin et al. 2018)',
    summary:
      'Each pixel is replaced by how much the brightness varies around it. A small network learns referable disease from these pictures, and again from plain photos for comparison.',
    classes: ['Not referable', 'Referable'],
    classOf: [0, 0, 1, 1, 1],
    published: {
      data: 'EyePACS',
      rows: {
        'Entropy, 9 × 9': { accuracy: 0.861, sensitivity: 0.732, specificity: 0.938, auc: 0.92 },
        'Plain photos': { accuracy: 0.818, sensitivity: 0.684, specificity: 0.899, auc: 0.87 },
      },
    },
  },
} satisfies Record<string, MethodDescription>;

export type MethodName = keyof typeof DESCRIPTIONS;
export const METHODS: Record<MethodName, MethodDescription> = DESCRIPTIONS;
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

/** What a trained method says of one photo. It is for research, and no rule of referral reads it. */
export interface ResearchGrade {
  /** For each of the method's classes. */
  chances: number[];
  /** One class, or any number of diseases. */
  called: string[];
}

export const describeCalled = ({ called }: ResearchGrade): string => called.join('; ') || 'None of the three';
