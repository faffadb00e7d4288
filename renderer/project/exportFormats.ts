import type { ExportFormat } from '../../shared/exports.ts';

/** Each format's name and what it holds, under who it is for. */
export const FORMAT_GROUPS: Record<string, [format: ExportFormat, name: string, holds: string][]> = {
  'For the clinic': [
    ['reports', 'Reports', 'A PDF for each signed visit, and the referral list.'],
    ['letters', 'Letters', 'Those not sent yet. They are then marked as sent.'],
    ['dicom', 'DICOM reports', "The same PDFs, filed in each patient's study."],
    ['grades', 'Grades', 'Final grades as a spreadsheet, and the audit trail.'],
    ['deidentified', 'De-identified', 'Retinas and grades, with no names, dates or tags.'],
  ],
  'Masks and data sets': [
    ['idrid', 'IDRiD', "Photos and TIFF masks, in IDRiD's folders."],
    ['coco', 'COCO', 'Photos, and one JSON file with every lesion.'],
    ['overlays', 'Overlays', 'Each photo with its masks drawn on it.'],
    ['annotators', "Each annotator's masks", 'A folder for each, and their agreement.'],
    ['measurements', 'Measurements', 'A table of photos, and one of lesions.'],
    ['package', 'Work package', "Everyone's work, for a colleague to import."],
  ],
};
