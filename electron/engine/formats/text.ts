// Turns a text file's bytes into text. The encoding is never guessed from the content.
import { isUtf8 } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { ENCODING_KEYS, ENCODINGS, type Encoding } from '../../../shared/tables.ts';
import { Problem } from '../problem.ts';

const EAST_ASIAN: Partial<Record<string, Encoding>> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
};
/** The code page that Windows gives each language or, failing that, each script. */
const CODE_PAGES: [Encoding, string][] = [
  ['windows-1251', 'Cyrl'],
  ['windows-1250', 'pl cs sk hu sl hr bs ro sq sr'],
  ['windows-1253', 'Grek'],
  ['windows-1254', 'tr az uz'],
  ['windows-1255', 'Hebr'],
  ['windows-1256', 'Arab'],
  ['windows-1257', 'lt lv et'],
  ['windows-1258', 'vi'],
  ['windows-874', 'Thai'],
  ['shift_jis', 'Jpan'],
  ['gbk', 'Hans'],
  ['big5', 'Hant'],
  ['euc-kr', 'Kore'],
];
const MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };
const CHOOSE = 'Choose its encoding in the preview or with --encoding, or save it as CSV UTF-8.';

/** Takes a code page as Windows numbers it, such as 1250 or cp932, or by any standard name. */
export function encodingNamed(name: string): Encoding | undefined {
  const page = /^(?:cp|windows-)?(\d+)$/i.exec(name)?.[1];
  try {
    const { encoding } = new TextDecoder(page ? (EAST_ASIAN[page] ?? `windows-${page}`) : name);
    return ENCODING_KEYS.find((key) => key === encoding);
  } catch {
    return undefined;
  }
}

export function codePageOf(locale: string): Encoding {
  const { language, script } = new Intl.Locale(locale).maximize();
  const found = CODE_PAGES.find(([, users]) =>
    users.split(' ').some((user) => user === language || user === script),
  );
  return found?.[0] ?? 'windows-1252';
}

function windowsCodePage(): Encoding | undefined {
  const key = String.raw`HKLM\SYSTEM\CurrentControlSet\Control\Nls\CodePage`;
  try {
    const answer = execFileSync('reg', ['query', key, '/v', 'ACP'], {
      encoding: 'latin1',
      windowsHide: true,
    });
    return encodingNamed(answer.trim().split(/\s+/).at(-1) ?? '');
  } catch {
    // Hospitals often bar users from the registry.
    return undefined;
  }
}

/** The code page in which this computer's spreadsheet saves CSV. Only Windows sets it apart from the language. */
export function systemEncoding(): Encoding {
  const set = process.platform === 'win32' ? windowsCodePage() : undefined;
  return set ?? codePageOf(new Intl.DateTimeFormat().resolvedOptions().locale);
}

/** `encoding` is null for a file that is Unicode, which is read as such whatever was chosen. */
export function decodeText(bytes: Buffer, chosen?: Encoding): { text: string; encoding: Encoding | null } {
  const start = bytes.toString('hex', 0, 3);
  const marked = Object.entries(MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
  const unicode = marked ?? (isUtf8(bytes) && !bytes.subarray(0, 4).includes(0) ? 'utf-8' : undefined);
  const encoding = unicode ? null : (chosen ?? systemEncoding());
  const wrong = `The file is not ${encoding ? `${ENCODINGS[encoding]} text (${encoding})` : 'valid UTF-8 or UTF-16'}.`;
  let text;
  try {
    text = new TextDecoder(encoding ?? unicode, { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(`${wrong} ${CHOOSE}`);
  }
  if (text.slice(0, 4).includes('\0')) throw new Problem(`${wrong} ${CHOOSE}`);
  return { text, encoding };
}
