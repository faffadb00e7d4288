import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { faceFor } from '../../../electron/engine/formats/pdf/fonts.ts';
import { toPdf } from '../../../electron/engine/formats/pdf/page.ts';
import { stationerySchema } from '../../../electron/engine/project/stationery.ts';
import { available, onPath } from '../../../scripts/tools.ts';
import { plainFindings } from '../../../shared/letters/plainFindings.ts';
import type { Recipient } from '../../../shared/letters/texts.ts';
import { GRADES } from '../../../shared/grading.ts';
import { causesOf } from '../../../shared/screening/causes.ts';
import { ACUITIES, FEATURE_KEYS } from '../../../shared/screening/eye.ts';
import { DEFAULT_OUTCOMES, isRoutine, outcomeOf } from '../../../shared/screening/outcome.ts';
import { PROTOCOL_NAMES } from '../../../shared/screening/protocols/index.ts';
import { needsFeatures } from '../../../shared/screening/scale.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { blank } from '../../support/pictures.ts';
import { filesUnder } from '../../support/projects.ts';
import { visitRead } from '../../support/reads.ts';

const hasPoppler = available(onPath('pdftotext'), 'pdftotext', 'On Debian: apt-get install poppler-utils');
const textOf = (pdf: Buffer) =>
  execFileSync('pdftotext', ['-raw', '-', '-'], { input: pdf, encoding: 'utf8' }).replace(/[\n ]+/g, ' ');
const TWO = { ...bothEyes('P1', 1, { PatientName: 'Quill^{due}' }), ...bothEyes('P2', 3) };
const urgent = visitRead({ features: ['microaneurysm', 'newVessels'] }, {}, { note: 'For doctors only' });

test.runIf(hasPoppler)(
  'each letter says what was seen and what comes next, in the words of its reader',
  async () => {
    using day = await clinic(TWO, { protocol: 'nhs' });
    const { letters } = day.api;
    const { id: visitId } = await day.sign('A', urgent);
    await expect(letters.setStationery.mutate({ texts: { urgent: 'By {when}' } })).rejects.toThrow(
      /cannot fill in {when}/,
    );
    await expect(letters.setStationery.mutate({ logo: btoa('no picture') })).rejects.toThrow(
      /logo cannot be read/,
    );
    const logo = (await blank(9)).toString('base64');
    await letters.setStationery.mutate({
      letterhead: 'Hill Clinic\n1 High Street',
      logo,
      texts: { signature: 'For {name}' },
    });
    const read = async (recipient: Recipient | null) =>
      textOf(Buffer.from((await letters.pdf.query({ visitId, recipient })).pdf, 'base64'));

    const recalled = await day.sign('A', visitRead(), 1);
    vi.setSystemTime('2026-03-05');
    const { pdf } = await letters.pdf
      .query({ visitId: recalled.id, recipient: 'patient' })
      .finally(() => vi.useRealTimers());
    expect(textOf(Buffer.from(pdf, 'base64'))).toMatch(/not referring you.*due by 4 March 2027/);
    const toPatient = await read('patient');
    expect(toPatient).toMatch(
      /^Hill Clinic 1 High Street.*urgently, as soon as possible.*serious changes.*no damage.*For Quill, {due}/,
    );
    expect(toPatient).not.toMatch(/R3A|For doctors only|normal/);
    for (const recipient of ['doctor', 'clinic', null] as const) {
      const text = await read(recipient);
      expect(text).toMatch(
        /Urgent referral to the hospital eye service, due by .* Right eye: New vessels\. .*R3A M0 P0.*For doctors only.*NHS England/,
      );
      expect(text.split('\f')).toHaveLength(2);
    }
  },
);

test.runIf(hasPoppler)(
  'a batch covers the letters not yet sent, and an amendment makes them due again',
  async () => {
    using day = await clinic(TWO);
    const { letters, project } = day.api;
    let batches = 0;
    async function batch() {
      const parent = day.folder.write(`batch ${++batches}/.keep`, '').replace(/.\.keep$/, '');
      await project.export.mutate({ format: 'letters', parent });
      await day.idle();
      const files = filesUnder(parent).filter((name) => name.endsWith('.pdf'));
      return Object.fromEntries(
        files.map((name) => [
          /letters.([a-z ]+).(P\d)/.exec(name)?.slice(1).join(' ') ?? '',
          textOf(readFileSync(`${parent}/${name}`)),
        ]),
      );
    }
    const { id: visitId } = await day.sign('A', urgent);
    await day.sign('A', visitRead(), 1);
    const [{ digest }] = await letters.ofVisit.query(visitId);
    for (let twice = 0; twice < 2; twice++)
      await letters.markSent.mutate({ visitId, recipient: 'patient', digest });
    expect(await letters.waiting.query()).toMatchObject({
      count: 4,
      visits: [{ urgent: true }, { urgent: false }],
      mailings: [{ letters: 1 }],
    });
    expect(Object.keys(await batch())).toEqual([
      'eye clinic P1',
      'family doctor P1',
      'family doctor P2',
      'patient P2',
    ]);
    expect(await batch()).toEqual({});

    await letters.putBack.mutate({ sentAt: (await letters.waiting.query()).mailings[0].sentAt, only: null });
    await expect(letters.markAllSent.mutate(3)).rejects.toThrow(/just changed/);
    await letters.markAllSent.mutate(4);
    await day.sign('A', visitRead());
    await expect(letters.markSent.mutate({ visitId, recipient: 'patient', digest })).rejects.toThrow(
      /has changed/,
    );
    const amended = await batch();
    expect(Object.keys(amended)).toEqual(['eye clinic P1', 'family doctor P1', 'patient P1']);
    expect(amended['eye clinic P1']).toMatch(/^Referral withdrawn This letter replaces/);

    await day.api.screening.correctPatient.mutate({ patient: 'P2', birthDate: '1960-01-02' });
    expect((await letters.waiting.query()).count).toBe(2);
    for (const { id } of await day.visits()) await day.api.screening.erase.mutate(id);
    expect(await letters.waiting.query()).toMatchObject({ count: 0, mailings: [] });
  },
);

const NAMES = [
  'Nguyễn Thị Hồng',
  'Ελένη',
  'Ольга',
  '王小明',
  'さくら',
  '김민준',
  'प्रिया शर्मा',
  'শ্রীময়ী',
  'ஸ்ரீனிவாசன்',
  'శ్రీనివాస్',
  'ಶ್ರೀನಿವಾಸ',
  'ശ്രീകുമാർ',
  'ਪ੍ਰੀਤ',
  'પ્રિયા',
  'ප්‍රියන්ත',
  'สมศักดิ์',
  'ស្រីពៅ',
  'အောင်ကျော်',
  'አበበ',
  'Արամ',
  'გიორგი',
  'محمد',
  'שרה',
];

test.runIf(hasPoppler)(
  'a name in any script is text, in a font that is embedded and has its letters',
  async () => {
    for (const name of NAMES) {
      const pdf = await toPdf(
        { title: '', footer: '', blocks: [{ text: `Name: ${name}.`, size: 12, bold: true }] },
        stationerySchema.parse({}),
      );
      const visible = (text: string) => text.normalize().replace(/[\s\p{Cf}]/gu, '');
      expect
        .soft(visible(execFileSync('pdftotext', ['-', '-'], { input: pdf, encoding: 'utf8' })))
        .toContain(visible(name));
      const fonts = execFileSync('pdffonts', ['-'], { input: pdf, encoding: 'utf8' })
        .trim()
        .split('\n')
        .slice(2);
      expect(fonts.filter((font) => !/Noto.* yes +yes +yes/.test(font))).toEqual([]);
      const first = String.fromCodePoint(name.codePointAt(0) ?? 0);
      expect(faceFor(first, true).font.hasGlyphForCodePoint(first.codePointAt(0) ?? 0)).toBe(true);
    }
  },
);

test.runIf(hasPoppler)('text of any length is neither cut nor set beyond the page', async () => {
  const word = fc.stringMatching(/^[a-zЖ王]{1,150}$/u);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(word, { size: 'medium' }), { size: 'medium', minLength: 1 }),
      async (paragraphs) => {
        const text = paragraphs.map((words) => words.join(' ')).join('\n');
        const pdf = await toPdf(
          { title: '', footer: '', blocks: [{ text, size: 12 }] },
          stationerySchema.parse({}),
        );
        expect(textOf(pdf).replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      },
    ),
    { numRuns: 5 },
  );
});

test('a referral always has a cause, and no patient is told of a clear eye that was not seen to be so', () => {
  const anyEye = fc.record({
    view: fc.constantFrom('gradable' as const, 'ungradable' as const, 'missing' as const),
    missingReason: fc.constantFrom('', 'Prosthesis'),
    features: fc.subarray(FEATURE_KEYS, { maxLength: 2 }),
    typedGrade: fc.constantFrom(null, null, ...GRADES),
    acuity: fc.constantFrom(null, ...ACUITIES),
  });
  fc.assert(
    fc.property(anyEye, anyEye, fc.constantFrom(...PROTOCOL_NAMES), (right, left, protocol) => {
      const read = visitRead(right, left);
      fc.pre(!needsFeatures(read.eyes.right, protocol) && !needsFeatures(read.eyes.left, protocol));
      expect(causesOf(read, protocol).length === 0).toBe(
        isRoutine(outcomeOf(read, protocol, DEFAULT_OUTCOMES)),
      );
      const told = plainFindings(read.eyes.right, protocol);
      expect(told).not.toEqual([]);
      if (told.includes('none'))
        expect(
          isRoutine(outcomeOf(visitRead(right), protocol, DEFAULT_OUTCOMES)) && right.view === 'gradable',
        ).toBe(true);
    }),
    { numRuns: 2000 },
  );
});
