// A report shows photos, which are decoded, so it is written in a worker.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Eye } from '../../../shared/screening/eye.ts';
import { parseDicom } from '../formats/dicom/read.ts';
import { encapsulate, type Filing } from '../formats/dicom/report.ts';
import { toSharp } from '../formats/photo.ts';
import { reportPdf, type Report } from '../formats/reportPdf.ts';
import { decodeOriginal, readOriginal, type StoredPhoto } from './photoFiles.ts';

/** Writes a PDF or, given a filing, that PDF inside a DICOM file. */
export async function writeReport(
  folder: string,
  report: Report,
  photos: Record<Eye, StoredPhoto[]>,
  path: string,
  filing?: Omit<Filing, 'source'>,
): Promise<void> {
  const small = async (photo: StoredPhoto): Promise<Buffer> =>
    toSharp(await decodeOriginal(folder, photo))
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
