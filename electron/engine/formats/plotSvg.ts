import { seriesColour, type Axis, type Plot } from '../../../shared/plot.ts';

const AREA = { left: 52, top: 30, width: 290, height: 210 };

function text(x: number, y: number, words: string, attributes = ''): string {
  const escaped = words.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

export function plotSvg({ title, x, y, series }: Plot): string {
  const { left, top, width, height } = AREA;
  const middle = 'text-anchor="middle"';
  const bottom = top + height;
  const tick = (axis: Axis, part: number): string => String(Number((axis.most * part).toPrecision(3)));
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((part) => {
    const across = left + width * part;
    const up = bottom - height * part;
    return [
      `<path d="M${left} ${up}h${width}M${across} ${top}v${height}" stroke="#333"/>`,
      text(across, bottom + 15, tick(x, part), middle),
      text(left - 6, up + 4, tick(y, part), 'text-anchor="end"'),
    ];
  });
  const lines = series.flatMap(({ name, points, colour }, i) => {
    const stroke = `stroke="${colour ?? seriesColour(i)}" stroke-width="2" stroke-linejoin="round"`;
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
