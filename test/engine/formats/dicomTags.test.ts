import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { displayName, type Patient } from '../../../electron/engine/formats/capture.ts';
import type { Dataset } from '../../../electron/engine/formats/dicom/libraries.ts';
import { parseDicom } from '../../../electron/engine/formats/dicom/read.ts';
import { encapsulate } from '../../../electron/engine/formats/dicom/report.ts';
import { spellings } from '../../../electron/engine/formats/dicom/tags.ts';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { available } from '../../../scripts/tools.ts';
import { dicomFile } from '../../support/dicom.ts';
import { scratch } from '../../support/files.ts';

const captureOf = async (tags: Dataset) => (await decodePhoto(dicomFile(1, tags))).capture;

test.each([
  [{ AcquisitionDateTime: '20260306091530.5+0100' }, '2026-03-06', '09:15:30'],
  [{ AcquisitionDateTime: '20260306+0100' }, '2026-03-06', null],
  [{ AcquisitionDate: '20260306', AcquisitionTime: '0915' }, '2026-03-06', '09:15:00'],
  [{ ContentDate: '20260304', ContentTime: '0915' }, '2026-03-04', '09:15:00'],
  [{ ContentDate: '20260901', ContentTime: '0915' }, '2026-03-04', null],
  [{ StudyDate: '00000000', ContentDate: '20260305', ContentTime: '2575' }, '2026-03-05', null],
  [{ StudyDate: '00000000' }, null, null],
])('in a study of 4 March, %j gives its day and time', async (tags, date, time) => {
  expect(await captureOf(tags)).toMatchObject({ date, takenAt: time && `${date}T${time}` });
});

test('an identifier that stands for anybody names no patient', async () => {
  for (const PatientID of ['ANONYMOUS', 'Anonymized', 'unknown', 'NO ID', 'N/A', '000000', '-', 'XXXX'])
    expect((await captureOf({ PatientID })).patient, PatientID).toBeNull();
  for (const PatientID of ['ANON001', '007', 'X1', '王'])
    expect((await captureOf({ PatientID })).patient?.identifier).toBe(PatientID);
});

test('a patient has the issuer, a name in any script, and no false date of birth', async () => {
  for (const PatientName of ['=王^小明', '^^=王^小明^^']) {
    const tags = { PatientID: '7', IssuerOfPatientID: 'NORTH', PatientName, PatientBirthDate: '00000000' };
    const { patient } = await captureOf(tags);
    expect(patient).toEqual({ identifier: '7', issuer: 'NORTH', name: '王^小明', birthDate: null });
    expect(displayName(patient?.name ?? null)).toBe('王, 小明');
  }
});

test.each([5, 6])('wide-field class %i is a photograph', async (kind) => {
  const bytes = dicomFile(1, { SOPClassUID: `1.2.840.10008.5.1.4.1.1.77.1.5.${kind}` });
  expect(await decodePhoto(bytes)).toMatchObject({ width: 8 });
});

test('a file is read without its preamble or its whole header, unless it is cut short', async () => {
  const whole = dicomFile(9, { PatientID: '7' });
  for (const start of [128, 132, 144 + whole.readUInt32LE(140)]) {
    expect(await decodePhoto(whole.subarray(start))).toEqual(await decodePhoto(whole));
    await expect(decodePhoto(whole.subarray(start, -20))).rejects.toThrow(/cut short/);
  }
});

describe('a report', () => {
  const PHOTO = {
    PatientID: '7',
    IssuerOfPatientID: 'NORTH',
    PatientName: 'Shiken^Hana=試験^花',
    StudyInstanceUID: '1.2.826.0.1.3',
    StudyDate: '00000000',
    PatientSex: 'U',
    ReferringPhysicianName: 'Ben Okafor',
  };
  const report = (patient: Partial<Patient>, photo?: Dataset) =>
    encapsulate(Buffer.from('%PDF-1.7\n'), {
      patient: { identifier: '7', name: null, birthDate: '1961-02-03', ...patient },
      date: '2026-03-04',
      signedAt: '2026-03-05T10:00:00Z',
      visitKey: 'visit',
      reportKey: 'report',
      source: photo ? parseDicom(dicomFile(1, photo)).data : null,
    });
  const NAMES: [string | null, Dataset | undefined, string][] = [
    ['Lee, Ann', undefined, 'Lee^Ann'],
    ['Ann Lee', undefined, 'Ann Lee^'],
    ['A\\B=C', undefined, 'A B C^'],
    ['王^小明', undefined, '=王^小明'],
    ['e'.repeat(80), undefined, `${'e'.repeat(63)}^`],
    ['hana shiken', PHOTO, 'Shiken^Hana=試験^花'],
    [null, undefined, ''],
  ];

  test.each(NAMES)('gives the name %s its DICOM form', (name, photo, written) => {
    const bytes = report({ name }, photo);
    const length = bytes.indexOf('10001000504e', 0, 'hex') + 6;
    expect(bytes.toString('utf8', length + 2, length + 2 + bytes.readUInt16LE(length)).trim()).toBe(written);
  });

  test("carries the issuer, and never joins the study of another issuer's patient", () => {
    const [own, other] = ['NORTH', 'SOUTH'].map((issuer) => parseDicom(report({ issuer }, PHOTO)).data);
    expect(own).toMatchObject({
      IssuerOfPatientID: 'NORTH',
      StudyInstanceUID: '1.2.826.0.1.3',
      StudyDate: '20260304',
    });
    expect(other.IssuerOfPatientID).toBe('SOUTH');
    expect(other.StudyInstanceUID).toMatch(/^2\.25\./);
    expect(spellings(other.PatientName).join('')).toBe('');
  });

  test('is refused for an identifier that DICOM would split in two', () => {
    expect(() => report({ identifier: 'A\\7' })).toThrow(/backslash/);
  });

  const hasValidator = available(
    !spawnSync('dciodvfy', ['-version']).error,
    'dciodvfy',
    'Install dicom3tools.',
  );
  test.runIf(hasValidator).each(NAMES)('passes dciodvfy with the name %s', (name, photo) => {
    using folder = scratch({ 'report.dcm': report({ name, issuer: 'NORTH' }, photo) });
    const { stderr } = spawnSync('dciodvfy', [folder.path('report.dcm')], { encoding: 'utf8' });
    // A study's time and number may be empty, which matters only to the index of a disc.
    expect(stderr.split('\n').filter((line) => line && !line.includes('DICOMDIR'))).toEqual([
      'EncapsulatedPDF',
    ]);
  });
});
