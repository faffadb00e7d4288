// OpenCV's operations on one channel. Each gives a new picture of the same size.
import type { Mat } from '@techstark/opencv-js';
import type { Grey } from './grey.ts';
import { withOpenCv, type Cv, type Own } from './opencv.ts';

function applied(grey: Grey, operate: (cv: Cv, from: Mat, to: Mat, own: Own) => void): Promise<Grey> {
  return withOpenCv((cv, own) => {
    const from = own(new cv.Mat(grey.height, grey.width, cv.CV_8UC1));
    const to = own(new cv.Mat());
    from.data.set(grey.values);
    operate(cv, from, to, own);
    return { ...grey, values: to.data.slice() };
  });
}

export function morphed(
  grey: Grey,
  operation: 'ERODE' | 'DILATE' | 'OPEN' | 'CLOSE' | 'TOPHAT',
  diameter: number,
): Promise<Grey> {
  return applied(grey, (cv, from, to, own) => {
    const disc = own(cv.getStructuringElement(cv.MORPH_ELLIPSE as number, new cv.Size(diameter, diameter)));
    cv.morphologyEx(from, to, cv[`MORPH_${operation}`] as number, disc);
  });
}

export const medianFiltered = (grey: Grey, window: number): Promise<Grey> =>
  applied(grey, (cv, from, to) => cv.medianBlur(from, to, window));

export const claheOf = (grey: Grey): Promise<Grey> =>
  applied(grey, (cv, from, to, own) => own(new cv.CLAHE(2, new cv.Size(8, 8))).apply(from, to));

export const cannyEdges = (grey: Grey, low: number, high: number): Promise<Grey> =>
  applied(grey, (cv, from, to) => cv.Canny(from, to, low, high));

/** Turned by `degrees`, sheared, zoomed and perhaps mirrored about its centre, then cut to a square of `side`. */
export function posed(
  grey: Grey,
  { degrees, shear, zoom, mirrored }: { degrees: number; shear: number; zoom: number; mirrored: boolean },
  side: number,
): Promise<Grey> {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => zoom * of((degrees * Math.PI) / 180));
  const flip = mirrored ? -1 : 1;
  const a = cos * flip;
  const b = cos * shear - sin;
  const c = sin * flip;
  const d = sin * shear + cos;
  const x = (grey.width - 1) / 2;
  const y = (grey.height - 1) / 2;
  const middle = (side - 1) / 2;
  return applied(grey, (cv, from, to, own) => {
    const matrix = own(
      cv.matFromArray(2, 3, cv.CV_64F, [a, b, middle - a * x - b * y, c, d, middle - c * x - d * y]),
    );
    cv.warpAffine(from, to, matrix, new cv.Size(side, side));
  }).then(({ values }) => ({ values, width: side, height: side }));
}
