import { format, parseISO } from 'date-fns';
import { localDate } from '../../../../shared/calendar.ts';
import { plainFindings } from '../../../../shared/letters/plainFindings.ts';
import { filledIn, type Recipient, type Stationery, type TextKey } from '../../../../shared/letters/texts.ts';
import { EYES } from '../../../../shared/screening/eye.ts';
import { isRoutine, isSentOn } from '../../../../shared/screening/outcome.ts';
import { pathwayOf } from '../../../../shared/screening/protocols/index.ts';
import { displayName } from '../capture.ts';
import type { Block, Content, Text } from './page.ts';
import {
  DISCLAIMER,
  findingBlocks,
  footerOf,
  patientBlock,
  plain,
  strong,
  type Pictures,
  type Report,
} from './report.ts';

export interface Letter {
  recipient: Recipient;
  /** `amended` is whether this recipient has had a letter that said something else. */
  report: Report;
}

/** With the month's name, which no country reads the wrong way round. */
const day = (date: string): string => format(parseISO(date), 'd MMMM yyyy');

/** Larger than a report's, since many who get it see poorly. */
const large = (text: string): Text => ({ text, size: 12 });

function toPatient({ final }: Report, pictures: Pictures, say: (key: TextKey) => string): Block[] {
  const { read, protocol, outcome } = final;
  return [
    large(say('patientOpening')),
    {
      heavy: !isRoutine(outcome),
      boxed: [
        strong(say('nextHeading'), 14),
        large(say(pathwayOf(outcome.finding))),
        ...(final.override ? [large(say('overridden'))] : []),
      ],
    },
    strong(say('seenHeading'), 14),
    {
      columns: EYES.map((eye) => [
        strong(say(eye), 12),
        large(plainFindings(read.eyes[eye], protocol).map(say).join(' ')),
      ]),
    },
    { photos: EYES.map((eye) => pictures[eye].slice(0, 1)) },
    large(read.otherReferral.trim() && say('otherCause')),
    large(say('patientClosing')),
    large(say('signature')),
  ];
}

export function letterContent(
  { recipient, report }: Letter,
  pictures: Pictures,
  stationery: Stationery,
): Content {
  const { patient, date, due, final, amended } = report;
  const values = {
    name: displayName(patient.name),
    identifier: patient.identifier,
    born: patient.birthDate ? day(patient.birthDate) : '',
    date: date ? day(date) : 'a date that was not recorded',
    outcome: final.outcome.outcome,
    due: day(due),
    today: day(localDate(Date.now())),
  };
  const deadline = filledIn(due < localDate(Date.now()) ? 'overdue' : 'inTime', stationery, {
    ...values,
    deadline: '',
  });
  const say = (key: TextKey): string => filledIn(key, stationery, { ...values, deadline });
  const form = recipient === 'clinic' && !isSentOn(final.outcome) ? 'withdrawn' : recipient;
  const title = say(`${form}Title`);
  const heading = { stacked: [strong(title, 18), strong(amended ? say('replaces') : '', 12)] };
  if (form === 'patient')
    return {
      title,
      blocks: [heading, ...toPatient(report, pictures, say)],
      footer: `${patient.identifier}. ${DISCLAIMER}`,
    };
  return {
    title,
    blocks: [
      heading,
      patientBlock(report, day),
      plain(values.today, ' ', say(`${form}Opening`)),
      ...findingBlocks(report, pictures, day),
      plain(say('signature')),
    ],
    footer: footerOf(report),
  };
}
