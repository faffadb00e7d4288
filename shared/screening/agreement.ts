// Whether two reads of a visit agree, and how agreeing reads are merged.
import { byKey } from '../layers.ts';
import { EYES, gradeEye, type EyeRead } from './eye.ts';
import { findingsMet, type VisitRead } from './outcome.ts';
import { PROTOCOLS, type ProtocolName } from './protocols/index.ts';
import { scaleGrades } from './scale.ts';

function bothTexts(a: string, b: string, separator: string): string {
  return a.toLowerCase() === b.toLowerCase() ? a : [a, b].filter(Boolean).join(separator);
}

function combineEye(a: EyeRead, b: EyeRead): EyeRead {
  return {
    ...a,
    missingReason: bothTexts(a.missingReason, b.missingReason, '; '),
    features: [...new Set([...a.features, ...b.features])],
    acuity: a.acuity ?? b.acuity,
  };
}

/** Nothing that either reader saw or wrote is lost: one outcome can have two causes. */
export function combine(a: VisitRead, b: VisitRead): VisitRead {
  return {
    eyes: byKey(EYES, (eye) => combineEye(a.eyes[eye], b.eyes[eye])),
    otherReferral: bothTexts(a.otherReferral, b.otherReferral, '; '),
    note: bothTexts(a.note, b.note, '\n'),
  };
}

function alike(a: EyeRead, b: EyeRead, protocol: ProtocolName): boolean {
  if (a.diseases.toSorted().join() !== b.diseases.toSorted().join()) return false;
  if (PROTOCOLS[protocol].scale)
    return JSON.stringify(scaleGrades(a, protocol)) === JSON.stringify(scaleGrades(b, protocol));
  const same = (x: number | null, y: number | null): boolean => x === null || y === null || x === y;
  const p = gradeEye(a);
  const q = gradeEye(b);
  return p.grade === q.grade && same(p.edemaRisk, q.edemaRisk) && same(p.r, q.r) && same(p.m, q.m);
}

export function agree(a: VisitRead, b: VisitRead, protocol: ProtocolName): boolean {
  // The merged read must match too: one grader's acuity plus the other's microaneurysm can amount to maculopathy.
  const outcomes = [a, b, combine(a, b)].map((read) => findingsMet(read, protocol).join());
  return EYES.every((eye) => alike(a.eyes[eye], b.eyes[eye], protocol)) && new Set(outcomes).size === 1;
}
