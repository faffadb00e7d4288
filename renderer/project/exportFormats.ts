/** Each format's name, and what it holds. */
export const FORMATS = {
  reports: ['Reports', 'A PDF for each signed visit, and the referral list as CSV and xlsx.'],
  dicom: ['DICOM reports', "The same PDFs, filed in each patient's study."],
  grades: ['Grades', "People's final grades as CSV and xlsx, and the audit trail."],
  deidentified: ['De-identified', 'Retinas and grades, without names, identifiers, dates or metadata.'],
  idrid: ['IDRiD', 'Its folders, names and tables, with lossless TIFF masks.'],
  coco: ['COCO', 'One run-length mask for each lesion.'],
  overlays: ['Overlays', 'Each photo with its masks drawn on it.'],
  package: ['Work package', "Photos with everyone's layers, grades and history, for a colleague to import."],
};
