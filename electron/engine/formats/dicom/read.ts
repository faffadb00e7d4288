import type { Size } from '../../../../shared/geometry.ts';
import { Problem } from '../../problem.ts';
import type { Capture } from '../capture.ts';
import { dcmjs, type Dataset } from './libraries.ts';
import { dicomPixels, isCompressed } from './pixels.ts';
import { captureOf, text } from './tags.ts';

const NOT_PHOTOS: [RegExp, string][] = [
  [/^1\.2\.840\.10008\.5\.1\.4\.1\.1\.77\.1\.5\.[478]$/, 'an OCT scan'],
  [/^1\.2\.840\.10008\.5\.1\.4\.1\.1\.104\./, 'a document, such as a PDF report'],
];

const START_OF_FRAGMENTS = Buffer.from('0000fffffffffeff00e0', 'hex');
const END_OF_FRAGMENTS = Buffer.from('feffdde000000000', 'hex');

const INDEX_OF_DISC = '1.2.840.10008.1.3.10';
/** A file with no header of its own has uncompressed pixels, with the low byte first. */
const BARE_SYNTAX = '1.2.840.10008.1.2';

const hasMagic = (bytes: Buffer, at: number): boolean => bytes.toString('latin1', at, at + 4) === 'DICM';

/** Older cameras leave out the preamble. Such a file starts with a tag of group 2 or 8, and soon names a standard UID. */
export function isDicom(bytes: Buffer): boolean {
  if (hasMagic(bytes, 128)) return true;
  const startsWithTag = (bytes[0] === 2 || bytes[0] === 8) && bytes[1] === 0;
  return (startsWithTag || hasMagic(bytes, 0)) && bytes.subarray(0, 1024).includes('1.2.840.10008.');
}

export function parseDicom(bytes: Buffer): { data: Dataset; meta: Dataset } {
  const { DicomMessage, DicomMetaDictionary } = dcmjs();
  const tags = hasMagic(bytes, 0) && !hasMagic(bytes, 128) ? bytes.subarray(4) : bytes;
  const { meta, dict } = DicomMessage.readFile(new Uint8Array(tags).buffer, { allowMissingHeader: true });
  return {
    data: DicomMetaDictionary.naturalizeDataset(dict),
    meta: DicomMetaDictionary.naturalizeDataset(meta),
  };
}

/** `checkSize` is called before any pixel is decoded. */
export async function readDicom(
  bytes: Buffer,
  checkSize: (size: Size) => void,
): Promise<Size & { pixels: Uint8Array; capture: Capture }> {
  const { data, meta } = parseDicom(bytes);
  if (meta.MediaStorageSOPClassUID === INDEX_OF_DISC)
    throw new Problem('Skipped: this DICOM file is the index of a disc, not a photograph.');
  const other = NOT_PHOTOS.find(([sopClass]) => sopClass.test(String(data.SOPClassUID)))?.[1];
  if (other) throw new Problem(`Skipped: this DICOM file is ${other}, not a photograph.`);
  if (!data.PixelData) throw new Problem('Skipped: this DICOM file holds no picture, or is cut short.');
  if (Number(data.NumberOfFrames ?? 1) > 1)
    throw new Problem('Skipped: this DICOM file holds several frames, not one photograph.');
  const size = { width: Number(data.Columns), height: Number(data.Rows) };
  checkSize(size);
  const syntax = text(meta.TransferSyntaxUID) ?? BARE_SYNTAX;
  if (!meta.TransferSyntaxUID && bytes.subarray(-END_OF_FRAGMENTS.length).equals(END_OF_FRAGMENTS))
    throw new Problem(
      'This DICOM file is compressed, but has lost the header that says how. Export it again.',
    );
  // Given a file that stops early, dcmjs hands on what there is, and some codecs invent the rest.
  if (isCompressed(syntax) && bytes.lastIndexOf(END_OF_FRAGMENTS) <= bytes.lastIndexOf(START_OF_FRAGMENTS))
    throw new Error('its pixel data has no end');
  return { ...size, pixels: await dicomPixels(data, syntax, size), capture: captureOf(data) };
}
