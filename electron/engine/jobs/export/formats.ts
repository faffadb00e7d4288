import type { ExportFormat } from '../../../../shared/exports.ts';
import { exportAnnotators } from './annotators.ts';
import { exportCoco } from './coco.ts';
import { exportPhotos } from './deidentified.ts';
import type { Exporter } from './exporter.ts';
import { exportIdrid } from './idrid.ts';
import { exportMeasurements } from './measurements.ts';
import { exportOverlays } from './overlays.ts';
import { exportPackage } from './package.ts';
import { exportDicom, exportLetters, exportReports } from './reports.ts';
import { exportGrades } from './tables.ts';

export const EXPORTERS: Record<ExportFormat, Exporter> = {
  reports: exportReports,
  letters: exportLetters,
  dicom: exportDicom,
  grades: exportGrades,
  deidentified: exportPhotos,
  idrid: exportIdrid,
  coco: exportCoco,
  overlays: exportOverlays,
  package: exportPackage,
  annotators: exportAnnotators,
  measurements: exportMeasurements,
};
