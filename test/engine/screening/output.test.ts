import ExcelJS from 'exceljs';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseDicom } from '../../../electron/engine/formats/dicom/read.ts';
import { available, onPath } from '../../../scripts/tools.ts';
import { FEATURE_KEYS } from '../../../shared/screening/eye.ts';
import { readCsv, redfreeJson } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { filesUnder, photo } from '../../support/projects.ts';
import { visitRead } from '../../support/reads.ts';

const hasPoppler = available(onPath('pdftotext'), 'pdftotext', 'On Debian: apt-get install poppler-utils');

test.runIf(hasPoppler)(
  'reports, the referral list and grades say what people signed, and only that',
  async () => {
    using day = await clinic({
      ...bothEyes('007', 10, { PatientName: '王^小明', StudyInstanceUID: '1.2.3' }),
      ...bothEyes('=1+1', 20),
      ...bothEyes('unread', 30),
      'in/x_left.png': await photo(1),
    });
    await day.sign(
      'Grader <b>A',
      visitRead({ features: FEATURE_KEYS }, {}, { note: 'A long note. '.repeat(70) + 'End.' }),
      0,
    );
    await day.sign('A', visitRead(), 1);
    await day.sign('A', visitRead({ view: 'ungradable' }), 1);
    await day.sign('A', visitRead({ view: 'missing' }, { typedGrade: 2 }), 3);
    day.workstation.close();
    const out = (...names: string[]) => day.folder.path('out', ...names);
    for (const format of ['reports', 'dicom', 'grades'])
      await redfreeJson('export', day.folder.path('p'), '--format', format, '--out', out());

    const [urgent, amended] = filesUnder(out('reports')).map((name) =>
      execFileSync('pdftotext', [out('reports', name), '-'], { encoding: 'utf8' }),
    );
    expect(filesUnder(out('reports'))).toHaveLength(2);
    expect(urgent.split('\f')).toHaveLength(2);
    for (const words of [
      'Patient 007',
      'Urgent referral, due by 2026-03-18',
      'R3 M1 P1',
      'No diabetic retinopathy seen',
      'Grader <b>A',
      'End.',
    ])
      expect(urgent).toContain(words);
    expect(urgent).not.toMatch(/normal|AMENDED/);
    expect(amended).toMatch(/^AMENDED[^]*Examination or new photographs/);
    expect(readCsv(out('reports-left-out.csv')).map(({ reason }) => reason)).toEqual([
      'unread',
      'unread',
      'the visit has no identified patient',
    ]);

    expect(readCsv(out('referrals.csv'))).toMatchObject([
      { patient: '007', name: '王, 小明' },
      { patient: "'=1+1" },
      { patient: '', name: 'Not identified', photo: 'x_left.png' },
      { status: expect.stringMatching(/INCOMPLETE.*Unread: 1/) as unknown },
    ]);
    const [sheet] = (await new ExcelJS.Workbook().xlsx.readFile(out('referrals.xlsx'))).worksheets;
    expect(['A3', 'A4'].map((cell) => sheet.getCell(cell).value)).toEqual(['007', '=1+1']);

    expect(readFileSync(out('grades.csv'), 'utf8')).toMatch(/^file,patient,eye,dr_grade,edema_risk,grader/);
    expect(readCsv(out('grades.csv')).map((row) => `${row.eye} ${row.dr_grade}`)).toEqual([
      'left 0',
      'right 4',
      'left 0',
      'right ungradable',
      'left 2',
    ]);

    const { data } = parseDicom(readFileSync(out('dicom', filesUnder(out('dicom'))[0])));
    expect(data).toMatchObject({
      PatientID: '007',
      StudyInstanceUID: '1.2.3',
      SOPClassUID: '1.2.840.10008.5.1.4.1.1.104.1',
    });
    expect(JSON.stringify(data.PatientName)).toContain('王^小明');
    expect(Buffer.from([data.EncapsulatedDocument].flat()[0] as ArrayBuffer).toString('latin1', 0, 5)).toBe(
      '%PDF-',
    );
  },
);
