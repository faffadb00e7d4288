export const EXPORT_FORMATS = [
  'reports',
  'letters',
  'dicom',
  'grades',
  'deidentified',
  'idrid',
  'coco',
  'overlays',
  'package',
  'annotators',
  'measurements',
] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportChoices {
  format: ExportFormat;
  /** Also the approved layers of photos that are not fully approved. */
  partial?: boolean;
  deidentify?: boolean;
  /** Copies the photos' files as they were imported. */
  keepMetadata?: boolean;
  /** For a work package: only this person's assigned photos. */
  annotator?: string;
  /** All photos, if omitted. */
  photoIds?: number[];
  /** The photos that a person accepted on the contact sheet, if one was shown. */
  passedIds?: number[];
}

/** The formats that each choice bears on. */
export const FORMATS_WITH: Record<'partial' | 'deidentify' | 'keepMetadata', ExportFormat[]> = {
  partial: ['idrid', 'coco', 'overlays'],
  deidentify: ['idrid', 'coco'],
  keepMetadata: ['idrid', 'coco', 'package'],
};

export const isDeidentified = ({ format, deidentify = false }: ExportChoices): boolean =>
  format === 'deidentified' || deidentify;

export const canBeDeidentified = (format: ExportFormat): boolean =>
  format === 'deidentified' || FORMATS_WITH.deidentify.includes(format);

/** For the audit trail, and the name of the export's folder. */
export const exportName = ({ format, deidentify }: ExportChoices): string =>
  deidentify ? `${format} deidentified` : format;
