import { createHash } from 'node:crypto';
import type { Patient } from '../capture.ts';
import { dcmjs, type Dataset } from './libraries.ts';
import { dayOf, patientOf, spellings, text, timeOf } from './tags.ts';
import { Problem } from '../../problem.ts';

const ENCAPSULATED_PDF = '1.2.840.10008.5.1.4.1.1.104.1';
const CJK = /[\p{Script=Han}\p{Script=Hangul}\p{Script=Hiragana}]/u;
/** The most characters in a name or an identifier. */
const LONGEST = 64;

/** The same text always gives the same UID, so a report exported twice is stored once. */
function uid(seed: string): string {
  return `2.25.${BigInt(`0x${createHash('sha256').update(seed).digest('hex').slice(0, 30)}`)}`;
}

export interface Filing {
  patient: Patient;
  date: string;
  signedAt: string;
  /** Unique to the visit, and to this version of its report. */
  visitKey: string;
  reportKey: string;
  source: Dataset | null;
}

const digits = (written: string | null): string => (written ?? '').replace(/\D/g, '');

/** Family^Given. A comma marks the family name. Without one, the order is unknown and the name stays whole. */
function withCarets(name: string): string {
  const parts = name
    .replace(/[\\=\p{Cc}]/gu, ' ')
    .split(name.includes('^') ? '^' : ',', 5)
    .map((part) => part.trim());
  // A name with no caret is in a form that DICOM has retired.
  return (
    name && (parts.length > 1 ? parts.join('^').slice(0, LONGEST) : `${parts[0].slice(0, LONGEST - 1)}^`)
  );
}

const personName = (scripts: string[]): string => scripts.map(withCarets).join('=').replace(/=+$/, '');

/** As the camera wrote it, if that is the patient's name in any order, so that a PACS sees one patient. */
function patientName({ name }: Patient, source: Dataset | null): string {
  const words = (written: string): string =>
    (written.toLowerCase().match(/[^\s,^]+/g) ?? []).sort().join(' ');
  const written = spellings(source?.PatientName);
  if (name === null || written.some((spelling) => words(spelling) === words(name)))
    return personName(written);
  return personName(CJK.test(name) ? ['', name] : [name]);
}

/** A photo that was moved from another patient brings that patient's study, which is no place for this report. */
function isOf(patient: Patient, source: Dataset): boolean {
  const { identifier, issuer } = patientOf(source) ?? {};
  return identifier === patient.identifier && (!issuer || !patient.issuer || issuer === patient.issuer);
}

/** The study of one of the visit's photos, so that a PACS files the report beside it. */
function studyOf(source: Dataset | null, { visitKey, date }: Filing): Dataset {
  return {
    StudyInstanceUID: text(source?.StudyInstanceUID) ?? uid(visitKey),
    StudyDate: digits(dayOf(source?.StudyDate) ?? date),
    StudyTime: digits(timeOf(source?.StudyTime)),
    StudyID: text(source?.StudyID) ?? '',
    AccessionNumber: text(source?.AccessionNumber) ?? '',
    ReferringPhysicianName: personName(spellings(source?.ReferringPhysicianName)),
    PatientSex: /^[MFO]$/.exec(text(source?.PatientSex) ?? '')?.[0] ?? '',
  };
}

export function encapsulate(pdf: Buffer, filing: Filing): Buffer {
  const { patient, signedAt, visitKey, reportKey } = filing;
  if (patient.identifier.length > LONGEST || /[\\\p{Cc}]/u.test(patient.identifier))
    throw new Problem(`DICOM allows a patient's identifier ${LONGEST} characters at most, and no backslash.`);
  const source = filing.source && isOf(patient, filing.source) ? filing.source : null;
  const issuer = patient.issuer ?? text(source?.IssuerOfPatientID);
  const { DicomDict, DicomMetaDictionary } = dcmjs();
  const signed = digits(new Date(signedAt).toLocaleString('sv'));
  const instance = uid(reportKey);
  const file = new DicomDict(
    DicomMetaDictionary.denaturalizeDataset({
      FileMetaInformationVersion: Uint8Array.of(0, 1).buffer,
      MediaStorageSOPClassUID: ENCAPSULATED_PDF,
      MediaStorageSOPInstanceUID: instance,
      TransferSyntaxUID: '1.2.840.10008.1.2.1',
      ImplementationClassUID: uid('Redfree'),
    }),
  );
  file.dict = DicomMetaDictionary.denaturalizeDataset({
    ...studyOf(source, filing),
    SpecificCharacterSet: 'ISO_IR 192',
    SOPClassUID: ENCAPSULATED_PDF,
    SOPInstanceUID: instance,
    PatientID: patient.identifier,
    ...(issuer && { IssuerOfPatientID: issuer }),
    PatientName: patientName(patient, source),
    PatientBirthDate: digits(dayOf(patient.birthDate)),
    Modality: 'DOC',
    SeriesInstanceUID: uid(`series ${visitKey}`),
    SeriesNumber: 900,
    InstanceNumber: 1,
    ConversionType: 'WSD',
    Manufacturer: 'Redfree',
    ContentDate: signed.slice(0, 8),
    ContentTime: signed.slice(8),
    AcquisitionDateTime: '',
    BurnedInAnnotation: 'YES',
    DocumentTitle: 'Diabetic eye screening report',
    ConceptNameCodeSequence: [],
    MIMETypeOfEncapsulatedDocument: 'application/pdf',
    EncapsulatedDocument: new Uint8Array(pdf).buffer,
    EncapsulatedDocumentLength: pdf.length,
  });
  return Buffer.from(file.write());
}
