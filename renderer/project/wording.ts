import { seriousIn } from '../../shared/findings.ts';
import { suspicionOf } from '../../shared/screening/eye.ts';
import { GRADE_NAMES } from '../../shared/grading.ts';
import type { Verdict } from '../../shared/reads.ts';
import type { Entry } from '../engine/client.ts';
import type { DecisionState } from '../../shared/decisions/decide.ts';
import { maskDecision } from '../../shared/decisions/masks.ts';
import { STATE_NAMES } from '../../shared/decisions/wording.ts';
import { IDRID_LAYERS } from '../../shared/layers.ts';

export function verdictName(verdict: Verdict): string {
  return verdict === 'ungradable' ? 'Ungradable' : `${verdict} · ${GRADE_NAMES[verdict]}`;
}

/** The model's answer in a few words, and the class that colours them. */
export function headline(
  { prediction, failure }: Pick<Entry, 'prediction' | 'failure'>,
  { brief = false } = {},
): {
  text: string;
  tone: string;
} {
  if (!prediction)
    return failure
      ? { text: 'Analysis failed', tone: 'caution' }
      : { text: 'Not analysed yet', tone: 'quiet' };
  const { findings } = prediction;
  if (!findings) return { text: 'Hidden until you sign', tone: 'quiet' };
  if (seriousIn(findings).length > 0) {
    const grade = findings.status === 'graded' ? `grade ${findings.grade}` : 'ungradable';
    const text = brief ? 'Other disease' : `${suspicionOf(seriousIn(findings))}; ${grade}`;
    return { text: `⚑ ${text}`, tone: 'urgent' };
  }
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

/** The states in which a person has something to do, most pressing first. */
const UNSETTLED: DecisionState[] = ['disputed', 'outOfDate', 'inProgress'];

export function stateTone(state: DecisionState): string {
  return state === 'disputed' || state === 'outOfDate' ? 'caution' : 'quiet';
}

/** How many of the photo's masks an export would hold or, if any need work, which. */
export function maskStatus({ layers }: Pick<Entry, 'layers'>): { text: string; tone: string } {
  const stateOf = new Map(layers.map(({ layer }) => [layer, maskDecision(layers, layer).state]));
  const final = IDRID_LAYERS.filter((layer) => stateOf.get(layer) === 'final').length;
  const worst = UNSETTLED.find((state) => [...stateOf.values()].includes(state));
  const count = final > 0 && `${final} of ${IDRID_LAYERS.length} masks final`;
  if (!worst)
    return {
      text:
        count ||
        (layers.length > 0
          ? `${[...stateOf.keys()].map((layer) => (layer === 'VS' ? 'Vessels' : layer)).join(', ')} final`
          : ''),
      tone: 'quiet',
    };
  const unsettled = [...stateOf.keys()].filter((layer) => stateOf.get(layer) === worst);
  const which = unsettled.length === 1 ? `${unsettled[0]} mask` : `${unsettled.length} masks`;
  return { text: `${which} ${STATE_NAMES[worst].toLowerCase()}`, tone: stateTone(worst) };
}

/** With the month as a word, so that nobody can take the day for the month. */
export const longDate = (day: string | null | undefined): string | undefined =>
  day ? new Date(day).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' }) : undefined;

export const dateAndTime = (time: string): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
