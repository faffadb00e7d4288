// One visit's report, on one A4 page.
import sharp from 'sharp';
import { buffer } from 'node:stream/consumers';
import { localDate } from '../../../shared/calendar.ts';
import {
  DISEASES,
  EYES,
  FEATURES,
  gradeEye,
  nhsGrade,
  type Eye,
  type EyeRead,
} from '../../../shared/screening/eye.ts';
import { isRoutine } from '../../../shared/screening/outcome.ts';
import { RULES } from '../../../shared/screening/protocols/index.ts';
import { describeEye, EYE_NAMES } from '../../../shared/screening/wording.ts';
import type { Signature } from '../../../shared/screening/workflow.ts';
import { displayName, type Patient } from './capture.ts';

export interface Report {
  patient: Patient;
  date: string | null;
  due: string;
  final: Signature;
  round: Signature[];
  amended: boolean;
}

const LEFT = 42;
const WIDTH = 511;
const COLUMN = 245;
const ROLES = { first: 'Read', second: 'Second read', arbitration: 'Arbitrated' };
/** Pixels to a point, for text that is set as a picture. */
const SHARPNESS = 6;

interface Style {
  x?: number;
  width?: number;
  /** The most room that the text may take. It is set smaller until it fits, and never cut. */
  height: number;
  size?: number;
  bold?: boolean;
}

/** The PDF's built-in font has only Western letters. Other scripts are shaped by Pango, with the system's fonts. */
async function write(
  doc: PDFKit.PDFDocument,
  text: string,
  y: number,
  { x = LEFT, width = WIDTH, height, size = 10, bold = false }: Style,
): Promise<void> {
  if (text.trim() === '') return;
  if (/^[\n -~¡-ÿ]*$/.test(text)) {
    doc.font(bold ? 'Helvetica-Bold' : 'Helvetica').fontSize(size);
    for (let smaller = size; doc.heightOfString(text, { width }) > height;) doc.fontSize((smaller *= 0.9));
    doc.text(text, x, y, { width });
    return;
  }
  const markup = text.replace(/[^\P{Cc}\n]/gu, ' ').replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  const font = `sans ${bold ? 'bold' : ''} ${size}`;
  const set = sharp({
    text: {
      text: markup,
      font,
      dpi: 72 * SHARPNESS,
      width: width * SHARPNESS,
      wrap: 'word-char',
      rgba: true,
    },
  });
  const { data, info } = await set.png().toBuffer({ resolveWithObject: true });
  doc.markContent('Span', { actual: text });
  doc
    .image(data, x, y, { fit: [info.width / SHARPNESS, Math.min(height, info.height / SHARPNESS)] })
    .endMarkedContent();
}

function findingsOf(read: EyeRead): string {
  const result = gradeEye(read);
  const lines = [
    result.grade !== null && `Macular edema risk: ${result.edemaRisk ?? 'not recorded'}`,
    nhsGrade(result) && `NHS grade: ${nhsGrade(result)}`,
    read.acuity && `Visual acuity: ${read.acuity}`,
    read.features.length > 0 && `Seen: ${read.features.map((feature) => FEATURES[feature].name).join('; ')}`,
    read.diseases.length > 0 && `Signs of: ${read.diseases.map((disease) => DISEASES[disease]).join('; ')}`,
  ];
  return lines.filter(Boolean).join('\n');
}

/** `pictures` are up to two JPEGs of each eye. */
export async function reportPdf(report: Report, pictures: Record<Eye, Buffer[]>): Promise<Buffer> {
  const { patient, final, round, amended } = report;
  const { default: PdfDocument } = await import('pdfkit');
  const doc = new PdfDocument({
    size: 'A4',
    margin: 0,
    info: { Title: 'Diabetic eye screening report', Creator: 'Redfree' },
  });
  const bytes = buffer(doc);

  await write(doc, `${amended ? 'AMENDED: ' : ''}Diabetic eye screening report`, 40, {
    height: 26,
    size: 18,
    bold: true,
  });
  if (amended) await write(doc, 'This report replaces any earlier one for this visit.', 63, { height: 14 });
  await write(doc, displayName(patient.name), 84, { height: 20, size: 14, bold: true });
  const identity = [
    `Patient ${patient.identifier}`,
    patient.birthDate && `born ${patient.birthDate}`,
    `photographed ${report.date ?? 'on an unrecorded date'}`,
  ];
  await write(doc, identity.filter(Boolean).join(', '), 106, { height: 16, size: 11 });

  doc
    .lineWidth(isRoutine(final.outcome) ? 0.5 : 2)
    .rect(LEFT, 130, WIDTH, 78)
    .stroke();
  const inBox = { x: LEFT + 12, width: WIDTH - 24 };
  await write(doc, `${final.outcome.outcome}, due by ${report.due}`, 141, {
    ...inBox,
    height: 22,
    size: 15,
    bold: true,
  });
  const reasons = final.outcome.met
    .filter((finding) => !isRoutine({ finding }))
    .map((finding) => `Referral rule met: ${RULES[finding].name}`);
  await write(doc, reasons.join('\n') || 'Nothing was seen that needs referral.', 165, {
    ...inBox,
    height: 38,
  });

  for (const [i, eye] of EYES.entries()) {
    const column = { x: LEFT + i * (WIDTH - COLUMN), width: COLUMN };
    await write(doc, EYE_NAMES[eye], 226, { ...column, height: 16, size: 12, bold: true });
    const each = (COLUMN + 3) / pictures[eye].length - 3;
    pictures[eye].forEach((picture, k) =>
      doc.image(picture, column.x + k * (each + 3), 245, { fit: [each, 150] }),
    );
    await write(doc, describeEye(final.read.eyes[eye], final.protocol), 404, {
      ...column,
      height: 30,
      size: 11,
      bold: true,
    });
    await write(doc, findingsOf(final.read.eyes[eye]), 436, { ...column, height: 130 });
  }

  const { otherReferral, note } = final.read;
  await write(
    doc,
    [otherReferral && `Referred for: ${otherReferral}`, note && `Note: ${note}`].filter(Boolean).join('\n'),
    578,
    { height: 130 },
  );
  doc
    .lineWidth(0.5)
    .moveTo(LEFT, 718)
    .lineTo(LEFT + WIDTH, 718)
    .stroke();
  await write(
    doc,
    round
      .map(({ stage, grader, madeAt }) => `${ROLES[stage]} by ${grader} on ${localDate(madeAt)}`)
      .join('\n'),
    726,
    { height: 40 },
  );
  const model = final.model
    ? `Model ${final.model} was ${final.modelVisible ? 'shown to' : 'hidden from'} the grader.`
    : 'No model was used.';
  await write(
    doc,
    `The grades above are the grader's own. ${model}\nMade with Redfree, which is not a certified medical device.`,
    776,
    { height: 26, size: 8 },
  );
  doc.end();
  return bytes;
}
