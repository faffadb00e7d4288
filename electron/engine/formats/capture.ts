import exifr from 'exifr';
import { calendarDay, clockTime } from '../../../shared/calendar.ts';
import type { Eye } from '../../../shared/screening/eye.ts';

export interface Patient {
  /** Always text, so that 007 is not 7. */
  identifier: string;
  name: string | null;
  birthDate: string | null;
  /** Who gave the identifier out, where a DICOM file says. One number from two issuers may be two people. */
  issuer?: string | null;
}

/** What cameras, anonymisers and clerks write for everyone alike, once spaces and punctuation are taken out. */
const PLACEHOLDER =
  /^(anon(ym(ous|e|i[sz]ed|i[sz]e)?)?|unknown|unidentified|deidentified|removed|redacted|none|null|na|no|default|te?mp|test|demo|dummy|emergency|new|0*|x+|9{6,})(patient)?(id)?$/i;

export const isPlaceholder = (identifier: string): boolean =>
  PLACEHOLDER.test(identifier.replace(/[^\p{L}\p{N}]/gu, ''));

/** What a file itself says about when, and of whom, it was taken. */
export interface Capture {
  patient: Patient | null;
  eye: Eye | null;
  date: string | null;
  /** The camera's own clock, which has no time zone. */
  takenAt: string | null;
  camera?: string;
}

export async function exifCapture(bytes: Buffer): Promise<Capture> {
  // Damaged or absent EXIF only means that the time is unknown.
  const tags = (await exifr
    .parse(bytes, { pick: ['DateTimeOriginal', 'Model'], reviveValues: false })
    .catch(() => null)) as { DateTimeOriginal?: unknown; Model?: unknown } | null;
  const match = /^(\d{4}):(\d\d):(\d\d) (\d\d):(\d\d):(\d\d)/.exec(String(tags?.DateTimeOriginal));
  const date = match && calendarDay(match[1], match[2], match[3]);
  const time = match && clockTime(match[4], match[5], match[6]);
  const camera = typeof tags?.Model === 'string' ? tags.Model.trim().slice(0, 80) || undefined : undefined;
  return { patient: null, eye: null, date, takenAt: date && time && `${date}T${time}`, camera };
}

/** DICOM separates the parts of a name with carets. */
export function displayName(name: string | null): string {
  return (name ?? '').split('^').filter(Boolean).join(', ');
}
