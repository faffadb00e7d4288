import { GRADE_NAMES } from '../../shared/grading.ts';
import type { Verdict } from '../../shared/reads.ts';
import type { Entry } from '../engine/client.ts';
import { IDRID_LAYERS } from '../../shared/layers.ts';

export function verdictName(verdict: Verdict): string {
  return verdict === 'ungradable' ? 'Ungradable' : `${verdict} · ${GRADE_NAMES[verdict]}`;
}

/** The model's answer in a few words, and the class that colours them. */
export function headline({ prediction, failure }: Pick<Entry, 'prediction' | 'failure'>): {
  text: string;
  tone: string;
} {
  if (!prediction)
    return failure
      ? { text: 'Analysis failed', tone: 'caution' }
      : { text: 'Not analysed yet', tone: 'quiet' };
  const { findings } = prediction;
  if (findings.status === 'graded') {
    const doubtful = findings.attention.length + findings.suspected.length > 0;
    const tone = findings.grade >= 3 ? 'urgent' : findings.grade === 2 || doubtful ? 'caution' : '';
    return { text: `${doubtful ? '⚑ ' : ''}${verdictName(findings.grade)}`, tone };
  }
  return findings.status === 'ungradable'
    ? { text: 'Ungradable', tone: 'caution' }
    : { text: 'Not a retina', tone: 'quiet' };
}

/** Never 0% or 100%, which would claim a certainty that no model has. */
export function percent(share: number): string {
  if (share < 0.005) return '<1%';
  return share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`;
}

export function maskStatus({ layers }: Entry): string {
  if (layers.length === 0) return '';
  const approved = new Set(layers.filter((head) => head.approved).map(({ layer }) => layer));
  const done = IDRID_LAYERS.filter((layer) => approved.has(layer)).length;
  if (done === 0) return approved.has('VS') ? 'Vessels approved' : 'Masks in progress';
  return `${done} of ${IDRID_LAYERS.length} masks approved`;
}
