// Lays a report or a letter out from the top down.
import { max, sum } from 'd3-array';
import { buffer } from 'node:stream/consumers';
import type { Stationery } from '../../../../shared/letters/texts.ts';
import { drawLine, LINE_SPACING, linesOf, type Line, type Style } from './text.ts';

export interface Text extends Style {
  text: string;
}

export type Block =
  | Text
  | { stacked: Text[] }
  | { boxed: Text[]; heavy: boolean }
  | { columns: Text[][] }
  /** JPEGs, a column of them for each eye. They get all the height that the rest leaves. */
  | { photos: Buffer[][] };

export interface Content {
  title: string;
  blocks: Block[];
  /** At the foot of every page, so that a loose one can be told whose it is. */
  footer: string;
}

const MARGIN = 42;
const GAP = 9;
const PADDING = 9;
const FOOTER = { size: 7.5 };
const LOGO = { width: 140, height: 54 };
const LEAST_PHOTO_HEIGHT = 110;
/** The text is set smaller, down to the last of these, if that keeps it on one page. */
const SCALES = [1, 0.9, 0.8, 0.7, 0.6];

/** Something that cannot be split between pages. */
interface Strip {
  height: number;
  draw: (y: number) => void;
}

const space = (height: number): Strip => ({ height, draw: () => undefined });
const heightOf = (strips: Strip[]): number => sum(strips, ({ height }) => height);

function drawAll(strips: Strip[], top: number): void {
  let y = top;
  for (const { height, draw } of strips) {
    draw(y);
    y += height;
  }
}

class Layout {
  readonly #doc: PDFKit.PDFDocument;
  readonly #scale: number;
  readonly width: number;

  constructor(doc: PDFKit.PDFDocument, scale: number) {
    this.#doc = doc;
    this.#scale = scale;
    this.width = doc.page.width - 2 * MARGIN;
  }

  texts(texts: Text[], x = MARGIN, width = this.width): Strip[] {
    return texts.flatMap(({ text, size, bold }) => {
      const style = { size: size * this.#scale, bold };
      const strip = (line: Line): Strip => ({
        height: style.size * (line.runs.length > 0 ? LINE_SPACING : LINE_SPACING / 2),
        draw: (y) => drawLine(this.#doc, line, { x, y, width }, style),
      });
      return linesOf(this.#doc, text, width, style).map(strip);
    });
  }

  letterhead({ letterhead, logo }: Pick<Stationery, 'letterhead' | 'logo'>): Strip[] {
    if (!letterhead && !logo) return [];
    const [name, ...address] = letterhead.split('\n');
    const texts = [
      { text: name, size: 14, bold: true },
      { text: address.join('\n'), size: 9 },
    ];
    const lines = this.texts(texts, MARGIN, this.width - (logo ? LOGO.width + GAP : 0));
    const height = Math.max(heightOf(lines), logo ? LOGO.height : 0) + GAP;
    const right = MARGIN + this.width;
    const draw = (y: number): void => {
      drawAll(lines, y);
      if (logo)
        this.#doc.image(Buffer.from(logo, 'base64'), right - LOGO.width, y, {
          fit: [LOGO.width, LOGO.height],
          align: 'right',
        });
      this.#doc
        .lineWidth(0.5)
        .moveTo(MARGIN, y + height)
        .lineTo(right, y + height)
        .stroke();
    };
    return [{ height: height + GAP, draw }];
  }

  block(block: Block, photoHeight: number): Strip[] {
    const column = (this.width - GAP) / 2;
    const leftOf = (i: number): number => MARGIN + i * (column + GAP);
    if ('text' in block) return this.texts([block]);
    if ('stacked' in block) return this.texts(block.stacked);
    if ('boxed' in block) {
      const lines = this.texts(block.boxed, MARGIN + PADDING, this.width - 2 * PADDING);
      const height = heightOf(lines) + 2 * PADDING;
      const draw = (y: number): void => {
        this.#doc
          .lineWidth(block.heavy ? 2 : 0.5)
          .rect(MARGIN, y, this.width, height)
          .stroke();
        drawAll(lines, y + PADDING);
      };
      return [{ height, draw }];
    }
    if ('columns' in block) {
      const columns = block.columns.map((texts, i) => this.texts(texts, leftOf(i), column));
      return [
        { height: max(columns, heightOf) ?? 0, draw: (y) => columns.forEach((lines) => drawAll(lines, y)) },
      ];
    }
    const rows = max(block.photos, ({ length }) => length) ?? 0;
    // Two fields of an eye go side by side where that makes them larger.
    const beside = rows > 1 && photoHeight < column;
    const side = Math.min(column / (beside ? rows : 1), photoHeight / (beside ? 1 : rows)) - 2;
    const draw = (y: number): void => {
      for (const [i, ofEye] of block.photos.entries())
        for (const [n, jpeg] of ofEye.entries())
          this.#doc.image(
            jpeg,
            leftOf(i) + (beside ? n * (side + 2) : 0),
            y + (beside ? 0 : n * (side + 2)),
            { fit: [side, side] },
          );
    };
    return rows === 0 ? [] : [{ height: (side + 2) * (beside ? 1 : rows), draw }];
  }
}

export async function toPdf({ title, blocks, footer }: Content, stationery: Stationery): Promise<Buffer> {
  const { default: PdfDocument } = await import('pdfkit');
  const doc = new PdfDocument({
    size: stationery.paper,
    margin: 0,
    info: { Title: title, Creator: 'Redfree' },
  });
  const bytes = buffer(doc);
  const foot = new Layout(doc, 1).texts([{ text: footer, ...FOOTER }]);
  const bottom = doc.page.height - MARGIN / 1.5 - heightOf(foot) - GAP;

  function stripsAt(scale: number, photoHeight: number): Strip[] {
    const layout = new Layout(doc, scale);
    const parts = blocks.map((block) => layout.block(block, photoHeight)).filter(({ length }) => length > 0);
    return [...layout.letterhead(stationery), ...parts.flatMap((strips) => [...strips, space(GAP * scale)])];
  }
  const roomAt = (scale: number): number => bottom - MARGIN - heightOf(stripsAt(scale, 0));
  const scale = SCALES.find((each) => roomAt(each) >= LEAST_PHOTO_HEIGHT);
  const strips = scale ? stripsAt(scale, roomAt(scale)) : stripsAt(1, 3 * LEAST_PHOTO_HEIGHT);

  let y = MARGIN;
  for (const { height, draw } of strips) {
    // With an allowance for rounding, since the photos fill the page exactly.
    if (y + height > bottom + 1) {
      drawAll(foot, bottom + GAP);
      doc.addPage();
      y = MARGIN;
    }
    draw(y);
    y += height;
  }
  drawAll(foot, bottom + GAP);
  doc.end();
  return bytes;
}
