import { gradeEye, type EyeRead } from '../screening/eye.ts';
import type { ProtocolName } from '../screening/protocols/index.ts';
import { scaleGrades } from '../screening/scale.ts';
import type { TextKey } from './texts.ts';

const SEVERITY: Partial<Record<string, TextKey>> = {
  0: 'none',
  R0: 'none',
  1: 'early',
  R1: 'early',
  2: 'moderate',
  R2L: 'moderate',
  3: 'serious',
  4: 'serious',
  R2H: 'serious',
  R3A: 'serious',
};

/** The sentences that tell a patient about one eye. */
export function plainFindings(eye: EyeRead, protocol: ProtocolName): TextKey[] {
  if (eye.view === 'missing') return ['notPhotographed'];
  const { grade, m, laser } = gradeEye(eye);
  const onScale = scaleGrades(eye, protocol);
  const severity = SEVERITY[String(onScale ? onScale.retinopathy : grade)];
  const sentences: (TextKey | false | undefined)[] = [
    !(severity === 'none' && laser) && severity,
    m === 1 && 'maculopathy',
    laser && 'treated',
    eye.diseases.length > 0 && 'otherDisease',
    eye.view === 'ungradable' && 'poorView',
  ];
  return sentences.filter((key) => typeof key === 'string');
}
