// One visit's report, whose findings the letters to doctors share.
import { localDate } from '../../../../shared/calendar.ts';
import { causesOf } from '../../../../shared/screening/causes.ts';
import {
  DISEASES,
  EYES,
  gradeEye,
  nhsGrade,
  type Eye,
  type EyeRead,
} from '../../../../shared/screening/eye.ts';
import { isRoutine } from '../../../../shared/screening/outcome.ts';
import { featureName, PROTOCOLS, type ProtocolName } from '../../../../shared/screening/protocols/index.ts';
import { describeEye, EYE_NAMES } from '../../../../shared/screening/wording.ts';
import type { Signature } from '../../../../shared/screening/workflow.ts';
import { displayName, type Patient } from '../capture.ts';
import type { Block, Content, Text } from './page.ts';

export interface Report {
  patient: Patient;
  date: string | null;
  due: string;
  final: Signature;
  round: Signature[];
  amended: boolean;
}

/** Up to two JPEGs of each eye. */
export type Pictures = Record<Eye, Buffer[]>;

const ROLES = { first: 'Read', second: 'Second read', arbitration: 'Arbitrated' };
const TITLE = 'Diabetic eye screening report';
export const DISCLAIMER = 'Made with Redfree, which is not a certified medical device.';

export const plain = (...lines: (string | false | null)[]): Text => ({
  text: lines.filter(Boolean).join('\n'),
  size: 10,
});
export const strong = (text: string, size = 11): Text => ({ text, size, bold: true });

function findingsOf(read: EyeRead, protocol: ProtocolName): Text {
  const result = gradeEye(read);
  const international = PROTOCOLS[protocol].scale === null;
  return plain(
    international && result.grade !== null && `Macular edema risk: ${result.edemaRisk ?? 'not recorded'}`,
    international && nhsGrade(result) && `NHS grade: ${nhsGrade(result)}`,
    read.acuity && `Visual acuity: ${read.acuity}`,
    read.features.length > 0 &&
      `Seen: ${read.features.map((feature) => featureName(feature, protocol)).join('; ')}`,
    read.diseases.length > 0 && `Signs of: ${read.diseases.map((disease) => DISEASES[disease]).join('; ')}`,
  );
}

/** `day` writes a date. */
export function patientBlock({ patient, date }: Report, day: (date: string) => string): Block {
  const identity = [
    `Patient ${patient.identifier}`,
    patient.birthDate && `born ${day(patient.birthDate)}`,
    `photographed ${date ? day(date) : 'on an unrecorded date'}`,
  ];
  return {
    stacked: [strong(displayName(patient.name), 14), { text: identity.filter(Boolean).join(', '), size: 11 }],
  };
}

export function findingBlocks(
  { final, round, due }: Report,
  pictures: Pictures,
  day: (date: string) => string,
): Block[] {
  const { read, protocol, outcome, override } = final;
  const causes = causesOf(read, protocol);
  const signed = round.map(
    ({ stage, grader, madeAt, override }) =>
      `${override === null ? ROLES[stage] : 'Outcome overridden'} by ${grader} on ${day(localDate(madeAt))}.`,
  );
  return [
    {
      heavy: !isRoutine(outcome),
      boxed: [
        strong(`${outcome.outcome}, due by ${day(due)}`, 14),
        plain(...causes, override !== null && `An arbitrator chose this outcome: ${override}`),
        plain(causes.length === 0 && override === null && 'Nothing was seen that needs referral.'),
      ],
    },
    {
      columns: EYES.map((eye) => [
        strong(EYE_NAMES[eye], 12),
        strong(describeEye(read.eyes[eye], protocol), 10),
        findingsOf(read.eyes[eye], protocol),
      ]),
    },
    { photos: EYES.map((eye) => pictures[eye]) },
    plain(read.note && `Note: ${read.note}`),
    { text: `${signed.join(' ')} Protocol: ${PROTOCOLS[protocol].name}.`, size: 9 },
  ];
}

export function footerOf({ patient, final }: Report): string {
  const model = final.model
    ? `Model ${final.model} was ${final.modelVisible ? 'shown to' : 'hidden from'} the grader.`
    : 'No model was used.';
  return `Patient ${patient.identifier}. The grades above are the grader's own. ${model}\n${DISCLAIMER}`;
}

export function reportContent(report: Report, pictures: Pictures): Content {
  const { amended } = report;
  return {
    title: TITLE,
    blocks: [
      {
        stacked: [
          strong(`${amended ? 'AMENDED: ' : ''}${TITLE}`, 18),
          plain(amended && 'This report replaces any earlier one for this visit.'),
        ],
      },
      patientBlock(report, String),
      ...findingBlocks(report, pictures, String),
    ],
    footer: footerOf(report),
  };
}
