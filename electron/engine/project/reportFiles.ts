// A report or a letter shows photos, which are decoded, so it is made in a worker.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import sharp from 'sharp';
import type { Stationery } from '../../../shared/letters/texts.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import { parseDicom } from '../formats/dicom/read.ts';
import { encapsulate, type Filing } from '../formats/dicom/report.ts';
import { letterContent, type Letter } from '../formats/pdf/letter.ts';
import type { Content } from '../formats/pdf/page.ts';
import { reportContent, type Pictures, type Report } from '../formats/pdf/report.ts';
import { toSharp } from '../formats/photo.ts';
import { Problem } from '../problem.ts';
import { decodeOriginal, readOriginal, type StoredPhoto } from './photoFiles.ts';

/** About 300 to the inch at the largest that they are printed. */
const PIXELS = 1000;

export interface Sources {
  folder: string;
  photos: Record<Eye, StoredPhoto[]>;
  stationery: Stationery;
}

async function pdfOf(
  { folder, photos, stationery }: Sources,
  contentWith: (pictures: Pictures) => Content,
): Promise<Buffer> {
  async function small(photo: StoredPhoto): Promise<Buffer> {
    const shrunk = await toSharp(await decodeOriginal(folder, photo))
      .resize(2 * PIXELS, PIXELS, { fit: 'inside' })
      .png({ compressionLevel: 0 })
      .toBuffer();
    // The camera's black margins would take room from the retina.
    return sharp(shrunk).trim({ background: 'black', threshold: 16 }).jpeg().toBuffer();
  }
  const [right, left] = await Promise.all(
    [photos.right, photos.left].map((all) => Promise.all(all.slice(0, 2).map(small))),
  );
  const { toPdf } = await import('../formats/pdf/page.ts');
  return toPdf(contentWith({ right, left }), stationery);
}

export function documentPdf(
  sources: Sources,
  what: Letter | { recipient: null; report: Report },
): Promise<Buffer> {
  return pdfOf(sources, (pictures) =>
    what.recipient === null
      ? reportContent(what.report, pictures)
      : letterContent(what, pictures, sources.stationery),
  );
}

/** Writes a PDF or, given a filing, that PDF inside a DICOM file. */
export async function writeDocument(
  sources: Sources,
  what: Parameters<typeof documentPdf>[1],
  path: string,
  filing?: Omit<Filing, 'source'>,
): Promise<void> {
  let bytes = await documentPdf(sources, what);
  if (filing) {
    const dicom = [...sources.photos.right, ...sources.photos.left].find(({ format }) => format === 'dcm');
    const source = dicom ? parseDicom(await readOriginal(sources.folder, dicom)).data : null;
    bytes = encapsulate(bytes, { ...filing, source });
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, bytes);
}

/** A picture in base64, as a small PNG that is sure to print. */
export async function asLogo(picture: string): Promise<string> {
  const logo = sharp(Buffer.from(picture, 'base64'), { autoOrient: true }).resize(600, 240, {
    fit: 'inside',
    withoutEnlargement: true,
  });
  const png = await logo
    .png()
    .toBuffer()
    .catch(() => {
      throw new Problem('The logo cannot be read. Use a PNG or JPEG file.');
    });
  return png.toString('base64');
}
