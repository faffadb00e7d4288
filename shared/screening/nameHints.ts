// What a photo's name and folders say about its patient, date and eye. Where a name can be read in two ways,
// the reading that keeps people apart is taken, or none.
import type { Eye } from './eye.ts';
import { splitVisitDate } from './nameDates.ts';

export interface Hints {
  patient: string | null;
  date: string | null;
  eye: Eye | null;
}

const LEFT = /^(left|os|le|l)[12]?$/i;
/** "Os" and "Le" are people's names: an abbreviation is all in one case. */
const PLAIN_EYE = /^([Ll]eft|LEFT|[Rr]ight|RIGHT|O[DS]|o[ds])[12]?$/;
/** These are also initials, family names and the starts of words. */
const SHORT_EYE = /^([LR]E?|[lr]e?)[12]?$/;
/** Words for what a picture is or where it is kept, which say nothing of whose it is. */
const COMMON_WORD =
  /^(eyes?|fundus|retinal?|colou?r|cfp?|rgb|red|free|redfree|mac|macular?|disc|disk|nasal|temporal|central|field|retake|copy|img|images?|photos?|pictures?|scans?|captures?|camera|exports?|originals?|data|train|training|test|testing|val|validation|jpe?g|png|tiff?|dicom)$/i;
const CAMERA_NAME = /^(img|dsc[nf]?|im|pict|photo|dcim|\d{3}[a-z_]{5})([ _-]?\d+)?$/i;
/** Folders that many patients each have one of. */
const STEP_FOLDER =
  /^((visit|session|exam|study|series|field|day|year)[_-]?\d*|baseline|follow[_-]?up|(st|se)0\d{5}|\d\d?[-._]\d\d?[-._](\d\d){1,2}|(19|20)\d\d[-._]\d\d)$/i;
const YEAR = /^(19[89]|20[0-4])\d$/;
/** After the eye, a number up to this is taken as a shot number. A larger one may be a patient number. */
const MOST_SHOTS = 20;

const isCommon = (word: string): boolean => COMMON_WORD.test(word);
const hasDigit = (word: string): boolean => /\d/.test(word);
const isShot = (word: string): boolean => /^\d+$/.test(word) && Number(word) <= MOST_SHOTS;
/** Whether a word looks like a patient number, unlike "cam2" or "study1", which many patients share. */
const isNumbered = (word: string): boolean => /^\d+$|^[a-z]\d\d$|\d{3}|\d-\d|-\d\d/i.test(word);

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(?<=\d)(?=([LR]E?|O[DS]|o[ds]|[Ll]eft|[Rr]ight)($|[\s_.()-]))/g, ' ')
      // In "L-1234" the letter may belong to the identifier.
      .replace(/(?<=(?<![\p{L}\d])(left|right|o[ds]|(?<!^)[lr]e?)[12]?)-/giu, ' ')
      .split(/[\s_,()[\]]+|[-.](?=[\p{L}\s_]|$)/u)
      .map((word) => word.replace(/^[-.]+/, ''))
      .filter(Boolean)
  );
}

/** A short form is an eye only where no person's name stands next to it. */
function isEyeAt(words: string[], at: number): boolean {
  if (!SHORT_EYE.test(words[at])) return PLAIN_EYE.test(words[at]);
  const neighbours = [words.slice(0, at).findLast((word) => !isCommon(word)), words.at(at + 1)];
  return neighbours.every(
    (word) => word === undefined || hasDigit(word) || isCommon(word) || PLAIN_EYE.test(word),
  );
}

/** One file's or folder's name. */
interface Part {
  date: string | null;
  timed: boolean;
  eye: Eye | null;
  /** The words before the eye, or all of them if there is none. */
  before: string[];
  after: string[];
}

function readPart(name: string): Part {
  const { rest, date, timed } = splitVisitDate(name);
  const words = wordsOf(rest);
  const places = [...words.keys()].filter((at) => isEyeAt(words, at));
  const sides = new Set(places.map((at): Eye => (LEFT.test(words[at]) ? 'left' : 'right')));
  const first = places.at(0) ?? words.length;
  return {
    date,
    timed,
    eye: sides.size === 1 ? [...sides][0] : null,
    before: words.slice(0, first),
    after: words.filter((word, at) => at > first && !places.includes(at) && !isCommon(word)),
  };
}

function withoutCommonEnd(words: string[]): string[] {
  return words.slice(0, words.findLastIndex((word) => !isCommon(word)) + 1);
}

function folderPatient({ before, after }: Part): string | null {
  const name = [...withoutCommonEnd(before), ...after].join('_');
  return name && !CAMERA_NAME.test(name) && !STEP_FOLDER.test(name) ? name : null;
}

/** Whatever could tell two people apart stays in the identifier. */
function filePatient({ before, after, timed }: Part, folder: string | null): string | null {
  const named = withoutCommonEnd(before);
  if (CAMERA_NAME.test(named.join('_'))) return null;
  if (named.some(isNumbered))
    return [...named, ...after.filter((word) => /\d\d/.test(word) && !isShot(word))].join('_');
  // A name with a timestamp but no patient number may be a prefix that the camera gives every photo.
  if (timed && !after.some(isNumbered)) return null;
  if (named.length > 0) return [...named, ...after].join('_');
  if (folder === null)
    return after.every((word) => isShot(word) && word.length < 4) ? null : [...before, ...after].join('_');
  return after.every((word) => isShot(word) || folder.includes(word)) ? null : [folder, ...after].join('_');
}

/** Whether a file's name has a word of its own, which may be a person's name. Its folder is then likely a batch. */
function namesSomeone({ before, after }: Part, folder: string): boolean {
  return [...before, ...after]
    .map((word) => /^\p{L}{2,}/u.exec(word)?.[0] ?? '')
    .some(
      (word) =>
        !isCommon(word) && !CAMERA_NAME.test(word) && !folder.toLowerCase().includes(word.toLowerCase()),
    );
}

/** A small number inside a numbered folder may count that patient's visits or shots, as in 0042/1 and 0043/1. */
function within(outer: string | null, inner: string): string {
  if (outer === null || !isShot(inner) || inner.length > 2 || YEAR.test(outer)) return inner;
  const number = /\d{3,}/.exec(outer)?.[0];
  return number === undefined || Number(number) === Number(inner) ? inner : `${outer}_${inner}`;
}

/** What a photo's name, with its folders, says. A file name gives a patient only if it also gives an eye. */
export function nameHints(name: string): Hints & { from: 'file names' | 'folder names' } {
  const [file, ...folders] = name
    .replace(/\.(?!(od|os|le|re|left|right)$)\w{2,5}$/i, '')
    .replace(/(?<=^|\/)((?:19|20)\d\d)\/(\d\d)\/(\d\d)(?=\/)/, '$1-$2-$3')
    .split('/')
    .reverse()
    .map(readPart);
  const [nearest = null, outer = null] = folders.map(folderPatient).filter((patient) => patient !== null);
  const folder = nearest && within(outer, nearest);
  const own = file.eye && filePatient(file, folder);
  const isBatch = folder !== null && !isNumbered(folder) && namesSomeone(file, folder);
  return {
    patient: own ? within(folder, own) : isBatch ? null : folder,
    date: [file, ...folders].find(({ date }) => date)?.date ?? null,
    eye: file.eye ?? folders.find(({ eye, before }) => eye && before.length === 0)?.eye ?? null,
    from: own ? 'file names' : 'folder names',
  };
}
