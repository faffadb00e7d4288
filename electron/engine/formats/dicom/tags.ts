// What a DICOM file's tags say about its patient, eye and time.
import { calendarDay, clockTime } from '../../../../shared/calendar.ts';
import { isPlaceholder, type Capture, type Patient } from '../capture.ts';
import type { Dataset } from './libraries.ts';

/** Typed where a system demands a date of birth, and nobody knows it. */
const PLACEHOLDER_BIRTH = '1900-01-01';
/** The ways to write one name, in DICOM's order. */
const SCRIPTS = ['Alphabetic', 'Ideographic', 'Phonetic'];

export function text(value: unknown): string | null {
  const [first] = [value].flat();
  return (typeof first === 'string' && first.trim().normalize()) || null;
}

/** A person's name in each of DICOM's three scripts, and empty in those that it lacks. */
export function spellings(value: unknown): string[] {
  const [name] = [value].flat();
  const groups = name && typeof name === 'object' ? SCRIPTS.map((key) => (name as Dataset)[key]) : [];
  return (typeof name === 'string' ? name.split('=') : groups).map((group) =>
    (text(group) ?? '').replace(/[\s^]+$/, ''),
  );
}

export function dayOf(value: unknown): string | null {
  const match = /^(\d{4})[.-]?(\d\d)[.-]?(\d\d)/.exec(text(value) ?? '');
  return match && calendarDay(match[1], match[2], match[3]);
}

/** The seconds may be left out. An hour alone is legal too, but too coarse to tell two patients apart. */
export function timeOf(value: unknown): string | null {
  const match = /^(\d\d):?(\d\d)(?::?(\d\d))?/.exec(text(value) ?? '');
  return match && clockTime(match[1], match[2], match[3]);
}

export function patientOf(data: Dataset): Patient | null {
  const identifier = text(data.PatientID);
  if (identifier === null || isPlaceholder(identifier)) return null;
  const [qualifiers] = [data.IssuerOfPatientIDQualifiersSequence].flat() as (Dataset | null | undefined)[];
  const born = dayOf(data.PatientBirthDate);
  return {
    identifier,
    name: spellings(data.PatientName).find(Boolean) ?? null,
    birthDate: born === PLACEHOLDER_BIRTH ? null : born,
    issuer: text(data.IssuerOfPatientID) ?? text(qualifiers?.UniversalEntityID),
  };
}

export function captureOf(data: Dataset): Capture {
  const side = text(data.ImageLaterality) ?? text(data.Laterality);
  // A study may be opened days before its photos are taken, and the content's date may be that of a later export.
  const moments = [
    [data.AcquisitionDateTime, text(data.AcquisitionDateTime)?.slice(8)],
    [data.AcquisitionDate, data.AcquisitionTime],
    [data.SeriesDate],
    [data.StudyDate],
    [data.ContentDate, data.ContentTime],
  ].map(([day, time]) => ({ day: dayOf(day), time: timeOf(time) }));
  const date = moments.find(({ day }) => day)?.day ?? null;
  const time = moments.find(({ day, time }) => day === date && time)?.time;
  return {
    patient: patientOf(data),
    eye: side === 'R' ? 'right' : side === 'L' ? 'left' : null,
    date,
    takenAt: date && time ? `${date}T${time}` : null,
    camera:
      [data.ManufacturerModelName, data.StationName]
        .flatMap((name) => text(name) ?? [])
        .join(', ')
        .slice(0, 80) || undefined,
  };
}
