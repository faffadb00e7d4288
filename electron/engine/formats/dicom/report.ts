import { createHash } from 'node:crypto';
import type { Patient } from '../capture.ts';
import { dcmjs, type Dataset } from './libraries.ts';

const ENCAPSULATED_PDF = '1.2.840.10008.5.1.4.1.1.104.1';
/** Copied from a photo of the visit, so that a PACS files the report beside it. */
const STUDY = [
  'StudyInstanceUID',
  'StudyDate',
  'StudyTime',
  'StudyID',
  'AccessionNumber',
  'ReferringPhysicianName',
  'PatientSex',
];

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

export function encapsulate(
  pdf: Buffer,
  { patient, date, signedAt, visitKey, reportKey, source }: Filing,
): Buffer {
  const { DicomDict, DicomMetaDictionary } = dcmjs();
  const digits = (text: string | null): string => (text ?? '').replace(/\D/g, '');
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
  const study = { StudyInstanceUID: uid(visitKey), StudyDate: digits(date) };
  file.dict = DicomMetaDictionary.denaturalizeDataset({
    ...Object.fromEntries(STUDY.map((tag) => [tag, source?.[tag] ?? (study as Dataset)[tag] ?? ''])),
    SpecificCharacterSet: 'ISO_IR 192',
    SOPClassUID: ENCAPSULATED_PDF,
    SOPInstanceUID: instance,
    PatientID: patient.identifier,
    PatientName: patient.name ?? '',
    PatientBirthDate: digits(patient.birthDate),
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
