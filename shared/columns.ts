/** The columns that a label or patient table can have, and the headers that each is known by, without case or spaces. */
export const COLUMNS = {
  file: ['file', 'filename', 'image', 'imagename', 'imageno', 'imageid', 'idcode', 'photo'],
  patient: ['patient', 'patientid', 'patientno', 'patientnumber', 'mrn', 'nhsnumber', 'hospitalnumber'],
  name: ['name', 'patientname', 'fullname'],
  birth_date: ['birthdate', 'dateofbirth', 'dob', 'born'],
  date: ['date', 'visitdate', 'appointment', 'appointmentdate', 'studydate'],
  time: ['time', 'appointmenttime', 'visittime', 'starttime', 'slot'],
  eye: ['eye', 'laterality', 'side'],
  dr_grade: ['drgrade', 'retinopathygrade', 'grade', 'level', 'drlevel', 'diagnosis'],
  edema_risk: ['edemarisk', 'riskofmacularedema', 'oedemarisk'],
  glaucoma: ['glaucoma'],
  amd: ['amd'],
  myopia: ['myopia', 'pathologicalmyopia'],
  good_quality: ['goodquality', 'overallquality'],
  split: ['split'],
  x: ['xcoordinate'],
  y: ['ycoordinate'],
};

export type Column = keyof typeof COLUMNS;
export const COLUMN_KEYS = Object.keys(COLUMNS) as Column[];

/** A clinic's own header for a column. It is known besides the usual ones. */
export type ColumnNames = Partial<Record<Column, string>>;

/** What a table can say yes or no to, about a photo. */
export const FACTS = ['glaucoma', 'amd', 'myopia', 'good_quality'] as const satisfies Column[];
export type Facts = Partial<Record<(typeof FACTS)[number], boolean>>;
