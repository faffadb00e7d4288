// Sets text in any script. PDFKit shapes one run in one font, so lines, fonts and directions are worked out here.
import bidiFactory from 'bidi-js';
import { sum } from 'd3-array';
import { faceFor, type Face } from './fonts.ts';

export interface Style {
  size: number;
  bold?: boolean;
}

/** A stretch of one word, in one font and one direction. */
interface Run {
  text: string;
  face: Face;
  /** Odd for right to left. */
  level: number;
  /** Where it starts in its paragraph. */
  at: number;
  width: number;
}

export interface Line {
  /** From left to right. */
  runs: Run[];
  rightToLeft: boolean;
}

export const LINE_SPACING = 1.4;

const bidi = bidiFactory();
const graphemes = new Intl.Segmenter(undefined, { granularity: 'grapheme' });
const words = new Intl.Segmenter(undefined, { granularity: 'word' });
/** The shaper turns these round by itself, even their digits, which are written from left to right. */
const TURNED = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Thaana}]/u;
/** A line may break between their words, which have no spaces. */
const UNSPACED =
  /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]/u;
/** Their glyphs do not map back to letters in order, so the letters are stored beside them. */
const REORDERED = /[\u0900-\u109f\u1780-\u17ff]/;

const lettersOf = (text: string): string[] => Array.from(graphemes.segment(text), ({ segment }) => segment);
const widthOf = (runs: Run[]): number => sum(runs, ({ width }) => width);
const isSpace = ({ text }: Run): boolean => text.trim() === '';

function runsOf(
  doc: PDFKit.PDFDocument,
  text: string,
  start: number,
  levels: Uint8Array,
  style: Style,
): Run[] {
  const runs: Omit<Run, 'width'>[] = [];
  for (const { segment, index } of graphemes.segment(text)) {
    const run = {
      text: segment,
      face: faceFor(segment, style.bold ?? false),
      level: levels[start + index],
      at: start + index,
    };
    const last = runs.at(-1);
    if (last?.face === run.face && last.level === run.level && segment !== ' ') last.text += segment;
    else runs.push(run);
  }
  return runs.map((run) => ({ ...run, width: doc.font(run.face.bytes, style.size).widthOfString(run.text) }));
}

/** The pieces between which a line may break, each with its place. */
function piecesOf(paragraph: string): { text: string; at: number }[] {
  const pieces: { text: string; at: number }[] = [];
  for (const { segment, index } of words.segment(paragraph)) {
    const last = pieces.at(-1);
    if (last && !last.text.endsWith(' ') && !UNSPACED.test(segment)) last.text += segment;
    else pieces.push({ text: segment, at: index });
  }
  return pieces;
}

function linesOfParagraph(doc: PDFKit.PDFDocument, paragraph: string, width: number, style: Style): Line[] {
  // The first letter is not enough: an English sentence may well start with an Arabic name.
  const count = (letters: RegExp): number => paragraph.match(new RegExp(letters, 'gu'))?.length ?? 0;
  const rightToLeft = TURNED.test(/\p{L}/u.exec(paragraph)?.[0] ?? '') && count(TURNED) > count(/\p{L}/u) / 2;
  const embedding = bidi.getEmbeddingLevels(paragraph, rightToLeft ? 'rtl' : 'ltr');
  const lines: Run[][] = [[]];
  function add(text: string, at: number): void {
    const runs = runsOf(doc, text, at, embedding.levels, style);
    const needed = widthOf(runs.filter((run) => !isSpace(run)));
    if (needed > width && lettersOf(text).length > 1) {
      for (const { segment, index } of graphemes.segment(text)) add(segment, at + index);
      return;
    }
    if (widthOf(lines[lines.length - 1]) + needed > width) lines.push([]);
    lines[lines.length - 1].push(...runs);
  }
  for (const { text, at } of piecesOf(paragraph)) add(text, at);
  const order = new Map(bidi.getReorderedIndices(paragraph, embedding).map((at, place) => [at, place]));
  return lines.map((runs) => ({
    runs: runs
      .slice(0, runs.findLastIndex((run) => !isSpace(run)) + 1)
      .sort((a, b) => (order.get(a.at) ?? 0) - (order.get(b.at) ?? 0)),
    rightToLeft,
  }));
}

export function linesOf(doc: PDFKit.PDFDocument, text: string, width: number, style: Style): Line[] {
  const paragraphs = text
    .normalize()
    .replace(/\p{Bidi_Control}/gu, '')
    .split(/\r?\n/);
  return text === ''
    ? []
    : paragraphs.flatMap((each) => linesOfParagraph(doc, each.replace(/\p{Cc}/gu, ' '), width, style));
}

/** What to hand the shaper, so that the run comes out in its own direction. */
function asDrawn({ text, level }: Run): string {
  const rightToLeft = level % 2 === 1;
  const letters = lettersOf(text).map((letter) =>
    rightToLeft ? (bidi.getMirroredCharacter(letter) ?? letter) : letter,
  );
  return (rightToLeft === TURNED.test(text) ? letters : letters.reverse()).join('');
}

/** Readers place the stored letters by the font and the coordinates outside the mark, where PDFKit has none and is upside down. */
function withLetters(
  doc: PDFKit.PDFDocument,
  { text: actual, face }: Run,
  size: number,
  draw: () => unknown,
): void {
  const flip = (): PDFKit.PDFDocument => doc.save().transform(1, 0, 0, -1, 0, doc.page.height);
  const { id } = (doc.font(face.bytes) as unknown as { _font: { id: string } })._font;
  flip().addContent(`BT /${id} ${size} Tf ET`).markContent('Span', { actual });
  flip();
  draw();
  doc.restore().endMarkedContent().restore();
}

export function drawLine(
  doc: PDFKit.PDFDocument,
  { runs, rightToLeft }: Line,
  box: { x: number; y: number; width: number },
  { size }: Style,
): void {
  let x = box.x + (rightToLeft ? box.width - widthOf(runs) : 0);
  for (const run of runs) {
    const draw = (): unknown =>
      doc
        .font(run.face.bytes, size)
        .text(asDrawn(run), x, box.y + size, { lineBreak: false, baseline: 'alphabetic' });
    if (REORDERED.test(run.text)) withLetters(doc, run, size, draw);
    else draw();
    x += run.width;
  }
}
