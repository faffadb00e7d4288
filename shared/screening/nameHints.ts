// What a photo's name and folders say about its patient, date and eye.
import type { Eye } from './eye.ts';

export interface Hints {
  patient: string | null;
  date: string | null;
  eye: Eye | null;
}

const EYE_WORD = /^(?:(left|os|le|l)|right|od|re|r)[12]?$/i;
const DATE = /(?<!\d)((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])(?!\d)/;
const CAMERA_NAME = /^(img|dsc[nf]?|im|pict|photo|dcim|\d{3}[a-z_]{5})([ _-]?\d+)?$/i;

function hintsIn(part: string): Hints {
  const date = DATE.exec(part);
  const words = part
    .replace(DATE, ' ')
    .replace(/(?<=\d)([LR])$/, ' $1')
    .split(/[\s_]+|-(?=[a-z\s]|$)/i)
    .filter(Boolean);
  const eyes = words.flatMap((word) => {
    const match = EYE_WORD.exec(word);
    return match ? [match[1] ? ('left' as const) : ('right' as const)] : [];
  });
  const before = words
    .slice(0, eyes.length > 0 ? words.findIndex((word) => EYE_WORD.test(word)) : undefined)
    .join('_');
  return {
    patient: before && !CAMERA_NAME.test(before) ? before : null,
    date: date && date.slice(1).join('-'),
    eye: new Set(eyes).size === 1 ? eyes[0] : null,
  };
}

/** What a photo's name, with its folders, says. A file name gives a patient only if it also gives an eye. */
export function nameHints(name: string): Hints & { from: 'file names' | 'folder names' } {
  const [file, ...folders] = name
    .replace(/\.\w{2,5}$/, '')
    .split('/')
    .reverse()
    .map(hintsIn);
  const eyeFolder = name
    .split('/')
    .slice(0, -1)
    .some((folder) => EYE_WORD.test(folder));
  const own = file.eye ? file.patient : null;
  return {
    patient: own ?? folders.find(({ patient }) => patient)?.patient ?? null,
    date: [file, ...folders].find(({ date }) => date)?.date ?? null,
    // A folder such as "Smith L" is more likely an initial than an eye.
    eye: file.eye ?? (eyeFolder ? (folders.find(({ eye, patient }) => eye && !patient)?.eye ?? null) : null),
    from: own ? 'file names' : 'folder names',
  };
}
