// The centre lines of a vessel mask, as paths between their ends and branchings.
import type { Point, Size } from '../geometry.ts';
import { forEachSpan, type Mask } from '../masks/mask.ts';

/** Guo and Hall's thinning (1989), on a picture with an empty border. Only pixels at the edge are looked at. */
function thin(pixels: Uint8Array, marked: number[], around: number[]): number[] {
  const isAtEdge = (at: number): boolean => around.some((step) => pixels[at + step] === 0);
  const edge = new Set(marked.filter(isAtEdge));
  for (let pass = 0, idle = 0; idle < 2; pass++) {
    const gone = [...edge].filter((at) => {
      const [n, ne, e, se, s, sw, w, nw] = around.map((step) => pixels[at + step]);
      const crossings = (~n & (ne | e)) + (~e & (se | s)) + (~s & (sw | w)) + (~w & (nw | n));
      const pairs = Math.min(
        (nw | n) + (ne | e) + (se | s) + (sw | w),
        (n | ne) + (e | se) + (s | sw) + (w | nw),
      );
      const kept = pass % 2 === 0 ? (s | sw | (1 - nw)) & w : (n | ne | (1 - se)) & e;
      return crossings === 1 && pairs >= 2 && pairs <= 3 && kept === 0;
    });
    for (const at of gone) pixels[at] = 0;
    for (const at of gone) {
      edge.delete(at);
      for (const step of around) if (pixels[at + step]) edge.add(at + step);
    }
    idle = gone.length > 0 ? 0 : idle + 1;
  }
  return marked.filter((at) => pixels[at]);
}

function trace(pixels: Uint8Array, line: number[], around: number[]): { path: number[]; isTwig: boolean }[] {
  // A diagonal step is not taken where two straight ones lead the same way.
  const neighbours = (at: number): number[] =>
    around.flatMap((step, i) => {
      const shortCut = i % 2 === 1 && (pixels[at + around[i - 1]] || pixels[at + around[(i + 1) % 8]]);
      return pixels[at + step] && !shortCut ? at + step : [];
    });
  const links = new Map(line.map((at) => [at, neighbours(at)]));
  const degree = (at: number): number => links.get(at)?.length ?? 0;
  const walked = new Set<number>();
  const paths = [];
  // Ends and branchings first. What is left after them are closed loops.
  for (const start of [...line.filter((at) => degree(at) !== 2), ...line.filter((at) => degree(at) === 2)]) {
    if (walked.has(start)) continue;
    walked.add(start);
    for (const first of links.get(start) ?? []) {
      if (walked.has(first)) continue;
      const path = [start, first];
      for (let at = first; degree(at) === 2 && !walked.has(at); at = path[path.length - 1]) {
        walked.add(at);
        path.push(links.get(at)?.find((next) => next !== path[path.length - 2]) ?? start);
      }
      paths.push({ path, isTwig: (degree(start) === 1) !== (degree(path[path.length - 1]) === 1) });
    }
  }
  return paths;
}

/** A twig that is shorter than one and a half vessels are wide is a bump in the edge, and is left out. */
export function centreLines(mask: Mask, { width, height }: Size): Point[][] {
  const stride = width + 2;
  const around = [-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -stride - 1];
  const pixels = new Uint8Array(stride * (height + 2));
  const marked: number[] = [];
  forEachSpan(mask, width, (y, left, right) => {
    for (let at = (y + 1) * stride + left + 1; at <= (y + 1) * stride + right; at++) {
      pixels[at] = 1;
      marked.push(at);
    }
  });
  const line = thin(pixels, marked, around);
  const least = (1.5 * marked.length) / line.length;
  const counts = new Map<number, number>();
  const paths = trace(pixels, line, around);
  for (const { path } of paths)
    for (const end of [path[0], path[path.length - 1]]) counts.set(end, (counts.get(end) ?? 0) + 1);
  for (const { path, isTwig } of paths)
    if (isTwig && path.length < least) for (const at of path) if ((counts.get(at) ?? 1) === 1) pixels[at] = 0;
  return trace(
    pixels,
    thin(
      pixels,
      line.filter((at) => pixels[at]),
      around,
    ),
    around,
  ).map(({ path }) => path.map((at) => ({ x: (at % stride) - 1, y: Math.floor(at / stride) - 1 })));
}
