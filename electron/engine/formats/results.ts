import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { ATTENTION } from '../../../shared/causes.ts';
import { attentionIn, showsRetina, whyNoGrade, type Findings } from '../../../shared/findings.ts';
import { referralReason } from '../../../shared/grading.ts';
import { describeCalled, METHODS, type MethodName, type ResearchGrade } from '../../../shared/methods.ts';
import type { Capture } from './capture.ts';
import { toCsv, type Cell } from './csv.ts';
import { byKey } from '../../../shared/layers.ts';
import type { Drawn } from '../../../shared/measurements/photo.ts';
import { DISEASE_KEYS, type Eye } from '../../../shared/screening/eye.ts';
import { hasModelMark } from './modelMark.ts';
import { mayBeUnmarked, RECEIPTS, RESULTS_TABLE } from './receipts.ts';
import { amongPartners } from '../../../shared/screening/macula.ts';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import { wrongSide } from '../../../shared/screening/wording.ts';

export { RECEIPTS };

/** Empty for what cannot be read, which whoever opens it next will report. */
function startOf(path: string): Buffer {
  const start = Buffer.alloc(1024);
  try {
    if (!statSync(path).isFile()) return Buffer.alloc(0);
    const file = openSync(path, 'r');
    using _ = { [Symbol.dispose]: () => closeSync(file) };
    return start.subarray(0, readSync(file, start));
  } catch {
    return Buffer.alloc(0);
  }
}

const MEASUREMENTS_HEADER = /^\uFEFF?file,(eye,disc_diameter_px|layer,area_px),/;

/** Whether `analyze` wrote it. Its masks have the very names that annotators use, so only their content tells. */
export function isModelOutput(path: string): boolean {
  if (basename(path) === RESULTS_TABLE) return existsSync(join(dirname(path), RECEIPTS));
  const start = startOf(path);
  return MEASUREMENTS_HEADER.test(start.toString()) || hasModelMark(start) || mayBeUnmarked(path, start);
}

// prettier-ignore
const COLUMNS = [
  'file', 'status', 'reason', 'patient', 'eye', 'dr_grade', 'edema_risk',
  'referable_probability', 'referable', 'referral_reason', 'ma_count', 'he_count', 'ex_count', 'se_count',
  'disc_x', 'disc_y', 'fovea_x', 'fovea_y', 'glaucoma', 'amd', 'myopia', 'model',
  'grade_0_probability', 'grade_1_probability', 'grade_2_probability', 'grade_3_probability', 'grade_4_probability',
  'attention', 'quality', 'eye_source', 'other_abnormality', 'flags', 'camera_profile',
] as const;

type Row = Partial<Record<(typeof COLUMNS)[number], Cell>>;

export interface FileResult {
  file: string;
  findings: Findings;
  /** From the file's own tags. */
  patient?: string;
  eye?: Eye | null;
  date?: string | null;
  research?: ResearchGrade;
  /** The shapes of the model's masks, if they were measured. */
  drawn?: Drawn[];
}

export const statedIn = ({ patient, eye, date }: Capture): Omit<FileResult, 'file' | 'findings'> => ({
  patient: patient?.identifier,
  eye,
  date,
});

/** A key shared by files of one patient's eye, on one day and in one folder. Null if the patient or the eye is not stated. */
export function eyeOfFile({ file, patient, eye, date }: Omit<FileResult, 'findings'>): string | null {
  const hints = nameHints(file);
  const whose = patient ?? hints.patient;
  const side = eye ?? hints.eye;
  return whose && side ? JSON.stringify([posix.dirname(file), whose, side, date ?? hints.date]) : null;
}

/** Grades each field that lacks only the macula, where another file of its eye shows that. */
export function pairFields(results: readonly FileResult[]): FileResult[] {
  const keys = results.map(eyeOfFile);
  const eyes = Map.groupBy(results, (_, i) => keys[i]);
  return results.map((result, i) => {
    const ofEye = keys[i] === null ? [] : (eyes.get(keys[i]) ?? []).map(({ findings }) => findings);
    return {
      ...result,
      findings: amongPartners(result.findings, ofEye, result.eye ?? nameHints(result.file).eye),
    };
  });
}

export function eyeIn({ file, findings, eye }: FileResult): Eye | null {
  return eye ?? nameHints(file).eye ?? (showsRetina(findings) ? findings.eye : null);
}

function toRow(result: FileResult, model: string): Row {
  const { file, findings, patient, eye } = result;
  const hints = nameHints(file);
  const stated = eye ?? hints.eye;
  const row: Row = {
    file,
    status: findings.status,
    model,
    patient: patient ?? (hints.from === 'file names' ? hints.patient : null),
    eye: eyeIn(result),
  };
  if (row.eye) row.eye_source = stated ? 'file' : 'model';
  if (findings.status === 'graded') {
    row.dr_grade = findings.grade;
    row.edema_risk = findings.edemaRisk;
    for (const grade of [0, 1, 2, 3, 4] as const) {
      row[`grade_${grade}_probability`] = findings.probabilities[grade].toFixed(4);
    }
  } else row.reason = whyNoGrade(findings);
  if (!showsRetina(findings)) return row;
  const { counts, disc, fovea } = findings;
  const referral = referralReason(findings);
  return {
    ...row,
    referable_probability: findings.referableProbability.toFixed(4),
    referable: referral ? 'yes' : 'no',
    referral_reason: referral || null,
    attention: [
      ...attentionIn(findings).map((code) => ATTENTION[code]),
      ...wrongSide('It', stated, findings.eye),
    ].join(' '),
    quality: findings.quality.toFixed(4),
    ...byKey([...DISEASE_KEYS, 'other_abnormality'], (name) => findings.diseases[name]?.toFixed(4) ?? null),
    flags: findings.suspected.join('; '),
    camera_profile: findings.dust?.profile ?? null,
    ma_count: counts.MA,
    he_count: counts.HE,
    ex_count: counts.EX,
    se_count: counts.SE,
    disc_x: disc && Math.floor(disc.x),
    disc_y: disc && Math.floor(disc.y),
    fovea_x: fovea && Math.floor(fovea.x),
    fovea_y: fovea && Math.floor(fovea.y),
  };
}

function researchCells(method: MethodName, grade?: ResearchGrade): Record<string, Cell> {
  const chances = METHODS[method].classes.map((name, label): [string, Cell] => [
    `research_${name.toLowerCase().replaceAll(' ', '_')}_chance`,
    grade?.chances[label].toFixed(4),
  ]);
  return {
    research_method: method,
    research_class: grade && describeCalled(grade),
    ...Object.fromEntries(chances),
  };
}

export function resultsCsv(results: FileResult[], model: string, method?: MethodName): string {
  return toCsv(
    [...COLUMNS, ...Object.keys(method ? researchCells(method) : {})],
    results.map((result) => ({
      ...toRow(result, model),
      ...(method && researchCells(method, result.research)),
    })),
  );
}

export function withoutExtension(name: string): string {
  return name.slice(0, name.length - posix.extname(name).length);
}

/** What each file's masks are named after. No two are alike, even on a disk that ignores letter case. */
export function maskStems(names: readonly string[]): string[] {
  const folded = (name: string): string => name.normalize().toLowerCase();
  const sharing = Map.groupBy(names, (name) => folded(withoutExtension(name)));
  const taken = new Set<string>();
  return names.map((name) => {
    const wanted = sharing.get(folded(withoutExtension(name)))?.length === 1 ? withoutExtension(name) : name;
    let stem = wanted;
    for (let copy = 2; taken.has(folded(stem)); copy++) stem = `${wanted} (${copy})`;
    taken.add(folded(stem));
    return stem;
  });
}
