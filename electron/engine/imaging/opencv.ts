import type * as OpenCv from '@techstark/opencv-js';
import { createRequire } from 'node:module';

export type Cv = typeof OpenCv;
export type Own = <M extends { delete: () => void }>(made: M) => M;

/** Runs `work` with OpenCV, then frees whatever it passed to `own`: WASM memory is never collected. */
export async function withOpenCv<T>(work: (cv: Cv, own: Own) => T): Promise<T> {
  const cv = await (createRequire(import.meta.url)('@techstark/opencv-js') as Promise<Cv>);
  using owned = new DisposableStack();
  return work(cv, (made) => owned.adopt(made, () => made.delete()));
}
