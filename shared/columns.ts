/**
 * The columns that a label or patient table can have, and the headers that each is known by, without case or spaces.
 * Of two headers for the photo, the patient, the time, the grader or the camera, the one that comes first here is used.
 */
export const COLUMNS = {
  file: ['file', 'filename', 'imagename', 'image', 'imageno', 'imageid', 'idcode', 'photo'],
  patient: ['patientid', 'patientno', 'patientnumber', 'mrn', 'hospitalnumber', 'nhsnumber', 'patient'],
  name: ['name', 'patientname', 'fullname'],
  birth_date: ['birthdate', 'dateofbirth', 'dob', 'born'],
  date: ['date', 'visitdate', 'appointment', 'appointmentdate', 'studydate'],
  time: ['appointmenttime', 'time', 'visittime', 'starttime'],
  eye: ['eye', 'laterality', 'side'],
  dr_grade: ['drgrade', 'retinopathygrade', 'grade', 'level', 'drlevel', 'diagnosis', 'adjudicateddrgrade'],
  gradable: ['gradable', 'adjudicatedgradable'],
  edema_risk: ['edemarisk', 'riskofmacularedema', 'oedemarisk'],
  glaucoma: ['glaucoma'],
  amd: ['amd'],
  myopia: ['myopia', 'pathologicalmyopia'],
  good_quality: ['goodquality', 'overallquality'],
  grader: ['grader', 'gradedby', 'gradername', 'graderid'],
  camera: ['camera', 'cameraid', 'cameraname'],
  split: ['split'],
  x: ['xcoordinate'],
  y: ['ycoordinate'],
};

export type Column = keyof typeof COLUMNS;
export const COLUMN_KEYS = Object.keys(COLUMNS) as Column[];

export const COLUMN_LABELS: Record<Column, string> = {
  file: 'Photo',
  patient: 'Patient ID',
  name: 'Name',
  birth_date: 'Date of birth',
  date: 'Visit date',
  time: 'Time',
  eye: 'Eye',
  dr_grade: 'Grade',
  gradable: 'Gradable',
  edema_risk: 'Edema risk',
  glaucoma: 'Glaucoma',
  amd: 'AMD',
  myopia: 'Myopia',
  good_quality: 'Good quality',
  grader: 'Graded by',
  camera: 'Camera',
  split: 'Split',
  x: 'X position',
  y: 'Y position',
};

/** A clinic's own header for each column, recognised in addition to the usual ones. */
export type ColumnNames = Partial<Record<Column, string>>;

/** What a table can say yes or no to, about a photo. */
export const FACTS = ['glaucoma', 'amd', 'myopia', 'good_quality'] as const satisfies Column[];
export type Facts = Partial<Record<(typeof FACTS)[number], boolean>>;
