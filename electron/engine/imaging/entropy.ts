import type { Grey } from './grey.ts';

/** Shannon's entropy, in bits, of the grey levels in each `window` × `window` neighbourhood, cut off at the edges. */
export function localEntropy({ values, width, height }: Grey, window: number): Float32Array {
  const before = window >> 1;
  const after = window - 1 - before;
  const weight = Float64Array.from(
    { length: window * window + 1 },
    (_, count) => count && count * Math.log2(count),
  );
  const entropy = new Float32Array(values.length);
  const counts = new Int32Array(256);
  for (let y = 0; y < height; y++) {
    const top = Math.max(0, y - before) * width;
    const bottom = Math.min(height, y + after + 1) * width;
    // As the window slides, only the levels that enter or leave change the sum of count × log count.
    let all = 0;
    let sum = 0;
    const change = (x: number, by: 1 | -1): void => {
      if (x < 0 || x >= width) return;
      for (let i = top + x; i < bottom; i += width) {
        const count = (counts[values[i]] += by);
        sum += weight[count] - weight[count - by];
        all += by;
      }
    };
    counts.fill(0);
    for (let x = -after; x < width; x++) {
      change(x - before - 1, -1);
      change(x + after, 1);
      if (x >= 0) entropy[y * width + x] = Math.max(0, (weight[all] - sum) / all);
    }
  }
  return entropy;
}

/** White is the most that the window can hold. */
export function entropyImage(grey: Grey, window: number): Grey {
  const scale = 255 / Math.log2(Math.min(256, window * window));
  return { ...grey, values: Uint8Array.from(localEntropy(grey, window), (bits) => Math.round(bits * scale)) };
}
