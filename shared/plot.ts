// What a line plot holds. The screen draws it as a chart, and the command line as an SVG file.

export interface Series {
  name: string;
  points: [x: number, y: number][];
  colour?: string;
}

export interface Axis {
  label: string;
  /** The axis runs from 0 to this value. */
  most: number;
}

export interface Plot {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
}

const COLOURS = ['#63d2a6', '#f2c661', '#8ab4ff', '#ff9de0', '#e4e4e4', '#ff9182', '#00e5ff', '#b0b060'];

export const seriesColour = (index: number): string => COLOURS[index % COLOURS.length];

export const share = (label: string): Axis => ({ label, most: 1 });

/** Reaches the least round number that holds every value. */
export function axisFor(label: string, values: readonly number[]): Axis {
  const top = Math.max(1e-3, ...values);
  const unit = 10 ** Math.floor(Math.log10(top));
  return { label, most: unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= top) ?? 10) };
}
