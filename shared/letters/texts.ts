// The texts of the letters, which a clinic can rewrite or translate.
import { codesOf } from '../words.ts';

export const RECIPIENTS = { patient: 'Patient', doctor: 'Family doctor', clinic: 'Eye clinic' };
export type Recipient = keyof typeof RECIPIENTS;
export const RECIPIENT_KEYS = codesOf(RECIPIENTS);

/** What a text can have filled in, written as in {name}. */
export const BLANKS = {
  name: "the patient's name",
  identifier: 'their identifier',
  born: 'their date of birth',
  date: 'the day of the photos',
  outcome: 'the outcome',
  due: 'the day by which it is due',
  deadline: '“by” that day, or “as soon as possible” if it has passed',
  today: 'the day of the letter',
};
export type Blank = keyof typeof BLANKS;

const NEXT = 'What happens next';
const SEEN = 'What we saw';

/** By the part of the letters that they belong to. */
export const LETTER_TEXTS = {
  patientTitle: { part: 'patient', label: 'Title', text: 'Your diabetic eye screening result' },
  patientOpening: {
    part: 'patient',
    label: 'Opening',
    text: '{today}\n{name}\nYour reference: {identifier}\n\nThank you for coming to have your eyes photographed on {date}. A trained person has now checked the photographs for damage from diabetes.',
  },
  nextHeading: { part: 'patient', label: `Heading: ${NEXT}`, text: NEXT },
  urgent: {
    part: 'patient',
    label: 'Next step: urgent referral',
    text: 'You need to see an eye specialist urgently, {deadline}. Prompt treatment can protect your sight, so please go even if your eyes feel fine. If you have no appointment within a week, contact us.',
  },
  referral: {
    part: 'patient',
    label: 'Next step: referral',
    text: 'We are referring you to an eye specialist, who should see you {deadline}. You may not need treatment, but please go even if your eyes feel fine. If you do not get an appointment in time, contact us.',
  },
  examination: {
    part: 'patient',
    label: 'Next step: examination',
    text: 'We need another look at your eyes, {deadline}. You may have an examination or new photographs. If you do not get an appointment in time, contact us.',
  },
  surveillance: {
    part: 'patient',
    label: 'Next step: surveillance',
    text: 'We want to check your eyes more often than usual. We will invite you back {deadline}. If you do not get an appointment in time, contact us.',
  },
  recall: {
    part: 'patient',
    label: 'Next step: routine recall',
    text: 'We are not referring you to a specialist this time. Your next screening is due {deadline}. Please come to it, because diabetes can harm the eyes before you notice anything.',
  },
  overridden: {
    part: 'patient',
    label: 'After an arbitrator has chosen the next step',
    text: 'A senior grader looked at your photos and chose this next step for you. If you are under an eye clinic, keep all your appointments there.',
  },
  inTime: { part: 'patient', label: 'The deadline', text: 'by {due}' },
  overdue: { part: 'patient', label: 'The deadline, once it has passed', text: 'as soon as possible' },
  seenHeading: { part: 'patient', label: `Heading: ${SEEN}`, text: SEEN },
  patientClosing: {
    part: 'patient',
    label: 'Closing',
    text: 'If your sight suddenly gets worse, or you see new floaters, flashes or a shadow, get medical help that day. Do not wait for your appointment.\n\nKeeping your blood sugar, blood pressure and cholesterol under control helps to protect your eyes.',
  },

  right: { part: 'eyes', label: 'Right eye', text: 'Right eye' },
  left: { part: 'eyes', label: 'Left eye', text: 'Left eye' },
  none: { part: 'eyes', label: 'No retinopathy', text: 'We saw no damage from diabetes.' },
  early: { part: 'eyes', label: 'Grade 1, or R1', text: 'We saw small, early changes from diabetes.' },
  moderate: {
    part: 'eyes',
    label: 'Grade 2, or R2L',
    text: 'We saw changes from diabetes that need watching.',
  },
  serious: {
    part: 'eyes',
    label: 'Grade 3 or 4, R2H or R3A',
    text: 'We saw serious changes from diabetes, which could harm your sight.',
  },
  treated: { part: 'eyes', label: 'Laser scars', text: 'We saw the marks of earlier laser treatment.' },
  maculopathy: {
    part: 'eyes',
    label: 'Maculopathy',
    text: 'There are changes near the part of the eye that you use for reading.',
  },
  otherDisease: {
    part: 'eyes',
    label: 'Another disease is ticked',
    text: 'We saw possible signs of another eye condition.',
  },
  poorView: {
    part: 'eyes',
    label: 'Ungradable',
    text: 'The photographs were not clear enough to check this eye fully.',
  },
  notPhotographed: {
    part: 'eyes',
    label: 'No photo',
    text: 'We have no photograph of this eye, so we could not check it.',
  },
  otherCause: {
    part: 'eyes',
    label: 'Referred for another cause',
    text: 'We also noted something other than damage from diabetes, which a specialist may need to look at.',
  },
  replaces: {
    part: 'eyes',
    label: 'An amended letter',
    text: 'This letter replaces our earlier one about this visit.',
  },

  doctorTitle: {
    part: 'doctors',
    label: 'Title, to the family doctor',
    text: 'Diabetic eye screening result',
  },
  doctorOpening: {
    part: 'doctors',
    label: 'Opening, to the family doctor',
    text: 'Dear Doctor,\n\nYour patient had diabetic eye screening on {date}. The result is below.',
  },
  clinicTitle: {
    part: 'doctors',
    label: 'Title, to the eye clinic',
    text: 'Referral from diabetic eye screening',
  },
  clinicOpening: {
    part: 'doctors',
    label: 'Opening, to the eye clinic',
    text: 'Dear Colleague,\n\nPlease see this patient {deadline}, for the reasons below, and tell us the result.',
  },
  withdrawnTitle: {
    part: 'doctors',
    label: 'Title, when a referral is withdrawn',
    text: 'Referral withdrawn',
  },
  withdrawnOpening: {
    part: 'doctors',
    label: 'Opening, when a referral is withdrawn',
    text: 'Dear Colleague,\n\nWe have looked at these photographs again, and no longer ask you to see this patient.',
  },
  signature: {
    part: 'doctors',
    label: 'The end of every letter',
    text: 'Yours sincerely,\nThe eye screening team',
  },
} satisfies Record<string, { part: 'patient' | 'eyes' | 'doctors'; label: string; text: string }>;

export type TextKey = keyof typeof LETTER_TEXTS;
export const TEXT_KEYS = codesOf(LETTER_TEXTS);
export const LONGEST_TEXT = 2000;

export interface Stationery {
  /** The clinic's name on the first line, then its address. */
  letterhead: string;
  /** A PNG in base64, or empty. */
  logo: string;
  paper: 'A4' | 'LETTER';
  /** Those whom the clinic writes to. */
  recipients: Recipient[];
  /** Only the texts that the clinic has changed. */
  texts: Partial<Record<TextKey, string>>;
}

const BLANK = /\{([^{}]*)\}/g;

export const unknownBlanks = (text: string): string[] =>
  [...text.matchAll(BLANK)].flatMap(([written, name]) => (Object.hasOwn(BLANKS, name) ? [] : written));

/** In one pass, so that a brace in a patient's name stays as it is. */
export const filledIn = (
  key: TextKey,
  { texts }: Pick<Stationery, 'texts'>,
  values: Record<Blank, string>,
): string => (texts[key] ?? LETTER_TEXTS[key].text).replace(BLANK, (_, name: Blank) => values[name]);
