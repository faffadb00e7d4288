import type { Size } from '../../../../shared/geometry.ts';
import { Problem } from '../../problem.ts';
import type { Capture } from '../capture.ts';
import { dcmjs, type Dataset } from './libraries.ts';
import { dicomPixels, isCompressed } from './pixels.ts';

const NOT_PHOTOS: [RegExp, string][] = [
  [/^1\.2\.840\.10008\.5\.1\.4\.1\.1\.77\.1\.5\.[4-8]$/, 'an OCT scan'],
  [/^1\.2\.840\.10008\.5\.1\.4\.1\.1\.104\./, 'a document, such as a PDF report'],
];

const START_OF_FRAGMENTS = Buffer.from('0000fffffffffeff00e0', 'hex');
const END_OF_FRAGMENTS = Buffer.from('feffdde000000000', 'hex');

function text(value: unknown): string | null {
  const [first] = [value].flat();
  const written = first && typeof first === 'object' && 'Alphabetic' in first ? first.Alphabetic : first;
  return (typeof written === 'string' && written.trim().normalize()) || null;
}

function date(value: unknown): string | null {
  return (
    /^(\d{4})\.?(\d\d)\.?(\d\d)/
      .exec(text(value) ?? '')
      ?.slice(1)
      .join('-') ?? null
  );
}

function captureOf(data: Dataset): Capture {
  const identifier = text(data.PatientID);
  const side = text(data.ImageLaterality) ?? text(data.Laterality);
  const stamp =
    text(data.AcquisitionDateTime) ?? `${text(data.ContentDate) ?? ''}${text(data.ContentTime) ?? ''}`;
  const time = /^\d{8}(\d\d)(\d\d)(\d\d)/.exec(stamp)?.slice(1).join(':');
  return {
    patient:
      identifier === null
        ? null
        : { identifier, name: text(data.PatientName), birthDate: date(data.PatientBirthDate) },
    eye: side === 'R' ? 'right' : side === 'L' ? 'left' : null,
    date: date(data.StudyDate) ?? date(stamp),
    takenAt: time ? `${date(stamp) ?? ''}T${time}` : null,
  };
}

export function parseDicom(bytes: Buffer): { data: Dataset; syntax: string } {
  const { DicomMessage, DicomMetaDictionary } = dcmjs();
  const { meta, dict } = DicomMessage.readFile(new Uint8Array(bytes).buffer);
  return { data: DicomMetaDictionary.naturalizeDataset(dict), syntax: String(meta['00020010']?.Value?.[0]) };
}

/** `checkSize` is called before any pixel is decoded. */
export async function readDicom(
  bytes: Buffer,
  checkSize: (size: Size) => void,
): Promise<Size & { pixels: Uint8Array; capture: Capture }> {
  const { data, syntax } = parseDicom(bytes);
  const other = NOT_PHOTOS.find(([sopClass]) => sopClass.test(String(data.SOPClassUID)))?.[1];
  if (other) throw new Problem(`Skipped: this DICOM file is ${other}, not a photograph.`);
  if (!data.PixelData) throw new Problem('Skipped: this DICOM file holds no picture, or is cut short.');
  if (Number(data.NumberOfFrames ?? 1) > 1)
    throw new Problem('Skipped: this DICOM file holds several frames, not one photograph.');
  const size = { width: Number(data.Columns), height: Number(data.Rows) };
  checkSize(size);
  // Given a file that stops early, dcmjs hands on what there is, and some codecs invent the rest.
  if (isCompressed(syntax) && bytes.lastIndexOf(END_OF_FRAGMENTS) <= bytes.lastIndexOf(START_OF_FRAGMENTS))
    throw new Error('its pixel data has no end');
  return { ...size, pixels: await dicomPixels(data, syntax, size), capture: captureOf(data) };
}
