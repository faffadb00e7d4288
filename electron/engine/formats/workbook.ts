// Reads the cells of an xlsx workbook as a stream, so that time and memory follow what is filled in, not what is formatted.
import { posix } from 'node:path';
import { Parser } from 'htmlparser2';
import { Problem } from '../problem.ts';
import { checkSize, type Line } from './grid.ts';
import { numberShower, type ShowNumber } from './numberFormats.ts';
import { withZip, type ZipEntry } from './zip.ts';

const MAX_UNPACKED_BYTES = 150e6;
/** A formula that was never worked out has no value, which is not the same as an empty cell. */
const NO_VALUE = '#VALUE!';

type Attributes = Partial<Record<string, string>>;

interface Visitor {
  open?: (tag: string, attributes: Attributes) => void;
  /** `text` is the element's own, if it has no children. */
  close?: (tag: string, text: string) => void;
}

interface Book {
  strings: string[];
  /** By the number of a cell's style. */
  styles: ShowNumber[];
}

export interface Sheet {
  name: string;
  lines: Line[];
}

async function visit(part: ZipEntry | undefined, { open, close }: Visitor): Promise<void> {
  if (!part) return;
  const local = (tag: string): string => tag.slice(tag.indexOf(':') + 1);
  let text = '';
  // Japanese cells carry their reading beside their text.
  let inReading = false;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        text = '';
        if (local(tag) === 'rPh') inReading = true;
        open?.(local(tag), attributes);
      },
      ontext: (more) => (text += more),
      onclosetag(tag) {
        if (local(tag) === 'rPh') inReading = false;
        if (!inReading) close?.(local(tag), text);
        text = '';
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for await (const chunk of part.read()) parser.write(decoder.decode(chunk, { stream: true }));
  parser.end();
}

/** The attributes of every element of one name. */
async function elements(part: ZipEntry | undefined, name: string): Promise<Attributes[]> {
  const found: Attributes[] = [];
  await visit(part, { open: (tag, attributes) => tag === name && found.push(attributes) });
  return found;
}

const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

async function sharedStrings(part: ZipEntry | undefined): Promise<string[]> {
  const strings: string[] = [];
  let current = '';
  await visit(part, {
    close(tag, text) {
      if (tag === 't') current += text;
      if (tag !== 'si') return;
      checkSize(0, 0, strings.push(unescaped(current)));
      current = '';
    },
  });
  return strings;
}

async function cellStyles(part: ZipEntry | undefined, from1904: boolean): Promise<ShowNumber[]> {
  const codes = new Map<number, string | undefined>();
  const ids: number[] = [];
  let section = '';
  await visit(part, {
    open(tag, { numFmtId, formatCode }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) section = tag;
      if (tag === 'numFmt' && section === 'numFmts') codes.set(Number(numFmtId), formatCode);
      if (tag === 'xf' && section === 'cellXfs') ids.push(Number(numFmtId));
    },
  });
  const showers = new Map([...new Set(ids)].map((id) => [id, numberShower(id, codes.get(id), from1904)]));
  return ids.map((id) => showers.get(id) ?? String);
}

/** B7 is column 2 of row 7. */
function positionOf(reference: string): { column: number; row: number } {
  const [, letters = '', digits] = /^\$?([A-Z]*)\$?(\d*)/.exec(reference) ?? [];
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { column, row: Number(digits) };
}

function shown({ t: type, s: style }: Attributes, value: string, { strings, styles }: Book): string {
  if (value === '' || value === NO_VALUE) return value;
  if (type === 's') return strings.at(Number(value)) ?? NO_VALUE;
  if (type === 'b') return ['1', 'true'].includes(value) ? 'TRUE' : 'FALSE';
  if (type === undefined || type === 'n') return (styles.at(Number(style ?? 0)) ?? String)(Number(value));
  return unescaped(value);
}

async function sheetLines(part: ZipEntry | undefined, book: Book, count: { cells: number }): Promise<Line[]> {
  // Each column that holds something, from its number on the sheet to its values by row.
  const columns = new Map<number, Map<number, string>>();
  const filledRows = new Set<number>();
  let cell: Attributes = {};
  let value: string | undefined;
  let row = 0;
  let column = 0;

  function put(x: number, y: number, text: string): void {
    columns.set(x, (columns.get(x) ?? new Map<number, string>()).set(y, text));
    checkSize(filledRows.add(y).size, columns.size, ++count.cells);
  }

  /** A cell merged down several rows applies to each of them. */
  function merge(range: string): void {
    const [first, last = first] = range.split(':').map(positionOf);
    const text = columns.get(first.column)?.get(first.row);
    if (text === undefined) return;
    for (let y = first.row + 1; y <= Math.min(last.row, row); y++) {
      checkSize(0, 0, ++count.cells);
      if (filledRows.has(y)) put(first.column, y, text);
    }
  }

  await visit(part, {
    open(tag, attributes) {
      if (tag === 'row') {
        row = Number(attributes.r ?? row + 1);
        column = 0;
      } else if (tag === 'c') {
        cell = attributes;
        value = undefined;
        column = cell.r ? positionOf(cell.r).column : column + 1;
      } else if (tag === 'mergeCell') merge(attributes.ref ?? '');
    },
    close(tag, text) {
      if (tag === 'f') value = NO_VALUE;
      else if (tag === 'v' && (text || cell.t === 'str')) value = text;
      else if (tag === 't') value = (value ?? '') + text;
      else if (tag === 'c' && value) {
        const content = shown(cell, value, book);
        if (content.trim()) put(column, row, content);
      }
    },
  });

  checkSize(0, 0, filledRows.size * columns.size);
  const inOrder = [...columns].sort(([a], [b]) => a - b).map(([, values]) => values);
  return [...filledRows].map((line) => {
    const cells = inOrder.map((values) => values.get(line) ?? '');
    return { line, cells: cells.slice(0, cells.findLastIndex(Boolean) + 1), width: Infinity };
  });
}

/** The sheets that are not hidden, with their cells as the spreadsheet shows them and their dates as year-month-day. */
export function readSheets(path: string): Promise<Sheet[]> {
  return withZip(path, async (entries) => {
    const part = (name: string): ZipEntry | undefined =>
      entries.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
    const workbook = part('xl/workbook.xml');
    if (!workbook) throw new Problem('This spreadsheet is not an xlsx workbook. Save it as xlsx or CSV.');
    const links = await elements(part('xl/_rels/workbook.xml.rels'), 'Relationship');
    let unpacked = 0;
    const linked = (matches: (link: Attributes) => boolean | undefined): ZipEntry | undefined => {
      const found = part(posix.resolve('/xl', links.find(matches)?.Target ?? '').slice(1));
      unpacked += found?.size ?? 0;
      if (unpacked > MAX_UNPACKED_BYTES) throw tooLarge();
      return found;
    };
    if (entries.some(({ name, size }) => /\.(xml|rels)$/i.test(name) && size > MAX_UNPACKED_BYTES))
      throw tooLarge();

    const from1904 = (await elements(workbook, 'workbookPr')).some(
      ({ date1904 }) => date1904 === '1' || date1904 === 'true',
    );
    const book = {
      strings: await sharedStrings(linked(({ Type }) => Type?.endsWith('/sharedStrings'))),
      styles: await cellStyles(
        linked(({ Type }) => Type?.endsWith('/styles')),
        from1904,
      ),
    };
    const sheets: Sheet[] = [];
    const count = { cells: 0 };
    for (const sheet of await elements(workbook, 'sheet')) {
      if ((sheet.state ?? 'visible') !== 'visible') continue;
      const id = Object.entries(sheet).find(([name]) => name.endsWith(':id'))?.[1];
      sheets.push({
        name: sheet.name ?? '',
        lines: await sheetLines(
          linked(({ Id }) => Id === id),
          book,
          count,
        ),
      });
    }
    return sheets;
  });
}

function tooLarge(): Problem {
  return new Problem('Unpacked, the workbook is larger than the limit of 150 MB. Save the sheet as CSV.');
}
