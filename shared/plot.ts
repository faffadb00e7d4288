// Line plots as SVG text, so that the screen and the files show the same picture.

export interface Series {
  name: string;
  points: [x: number, y: number][];
  colour?: string;
}

export interface Axis {
  label: string;
  /** It runs from 0 to this. */
  most: number;
}

export interface Plot {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
}

const AREA = { left: 52, top: 30, width: 290, height: 210 };
const COLOURS = ['#63d2a6', '#f2c661', '#8ab4ff', '#ff9de0', '#e4e4e4', '#ff9182', '#00e5ff', '#b0b060'];

export const share = (label: string): Axis => ({ label, most: 1 });

/** Reaches the least round number that holds every value. */
export function axisFor(label: string, values: readonly number[]): Axis {
  const top = Math.max(1e-3, ...values);
  const unit = 10 ** Math.floor(Math.log10(top));
  return { label, most: unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= top) ?? 10) };
}

function text(x: number, y: number, words: string, attributes = ''): string {
  const escaped = words.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

export function plotSvg({ title, x, y, series }: Plot): string {
  const { left, top, width, height } = AREA;
  const [middle, bottom] = ['text-anchor="middle"', top + height];
  const tick = (axis: Axis, part: number): string => String(Number((axis.most * part).toPrecision(3)));
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((part) => {
    const [across, up] = [left + width * part, bottom - height * part];
    return [
      `<path d="M${left} ${up}h${width}M${across} ${top}v${height}" stroke="#333"/>`,
      text(across, bottom + 15, tick(x, part), middle),
      text(left - 6, up + 4, tick(y, part), 'text-anchor="end"'),
    ];
  });
  const lines = series.flatMap(({ name, points, colour }, i) => {
    const stroke = `stroke="${colour ?? COLOURS[i % COLOURS.length]}" stroke-width="2" stroke-linejoin="round"`;
    const places = points.map(
      ([a, b]) =>
        `${(left + (width * a) / x.most).toFixed(1)},${(bottom - (height * b) / y.most).toFixed(1)}`,
    );
    const row = bottom + 50 + 16 * Math.floor(i / 2);
    const column = 12 + 180 * (i % 2);
    return [
      `<polyline points="${[...new Set(places)].join(' ')}" fill="none" ${stroke}/>`,
      `<path d="M${column} ${row - 4}h14" ${stroke}/>`,
      text(column + 20, row, name),
    ];
  });
  const whole = bottom + 44 + 16 * Math.ceil(series.length / 2);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="360" height="${whole}" font-family="sans-serif" font-size="11" fill="#a8a8a8">`,
    `<rect width="100%" height="100%" fill="#1c1c1c"/>`,
    text(180, 18, title, `${middle} font-size="13" fill="#e4e4e4"`),
    ...grid,
    text(left + width / 2, bottom + 31, x.label, middle),
    text(-top - height / 2, 14, y.label, `${middle} transform="rotate(-90)"`),
    ...lines,
    '</svg>\n',
  ].join('');
}
