// Reports and de-identified photos. They decode photos, so these run in a worker.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { forEachSpan } from '../../../shared/masks/mask.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import { parseDicom } from '../formats/dicom/read.ts';
import { encapsulate, type Filing } from '../formats/dicom/report.ts';
import { writeImage } from '../formats/maskImages.ts';
import { decodePhoto, toSharp } from '../formats/photo.ts';
import { reportPdf, type Report } from '../formats/reportPdf.ts';
import { findRetina } from '../imaging/retina.ts';
import { readOriginal, type StoredPhoto } from './photoFiles.ts';

/** Writes a PDF or, given a filing, that PDF inside a DICOM file. */
export async function writeReport(
  folder: string,
  report: Report,
  photos: Record<Eye, StoredPhoto[]>,
  path: string,
  filing?: Omit<Filing, 'source'>,
): Promise<void> {
  const small = async (photo: StoredPhoto): Promise<Buffer> =>
    toSharp(await decodePhoto(await readOriginal(folder, photo)))
      .resize(800, 800, { fit: 'inside' })
      .jpeg()
      .toBuffer();
  const [right, left] = await Promise.all(
    [photos.right, photos.left].map((all) => Promise.all(all.slice(0, 2).map(small))),
  );
  let bytes = await reportPdf(report, { right, left });
  if (filing) {
    const dicom = [...photos.right, ...photos.left].find(({ format }) => format === 'dcm');
    const source = dicom ? parseDicom(await readOriginal(folder, dicom)).data : null;
    // A photo that was moved from another patient brings that patient's study, which is no place for this report.
    bytes = encapsulate(bytes, {
      ...filing,
      source: source?.PatientID === filing.patient.identifier ? source : null,
    });
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, bytes);
}

/** Pixels only, and only the retina's: cameras burn names into the surround. False if none is found. */
export async function writeBarePhoto(folder: string, stored: StoredPhoto, path: string): Promise<boolean> {
  const photo = await decodePhoto(await readOriginal(folder, stored));
  const retina = await findRetina(photo);
  if (!retina) return false;
  const pixels = new Uint8Array(photo.pixels.length);
  forEachSpan(polygon(retina.outline, photo), photo.width, (y, left, right) => {
    const start = (y * photo.width + left) * 3;
    pixels.set(photo.pixels.subarray(start, start + (right - left) * 3), start);
  });
  await writeImage(path, toSharp({ ...photo, pixels }).png({ compressionLevel: 3 }));
  return true;
}
