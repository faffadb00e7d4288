// The sample project's patients. Every photo is the one healthy sample photo, with lesions painted on it.
import { range } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';
import type { Box, Point } from '../../../../shared/geometry.ts';
import { LESIONS, type LesionClass } from '../../../../shared/layers.ts';
import type { Eye } from '../../../../shared/screening/eye.ts';

/** The sample photo is square, and of a left eye. */
export const SIDE = 1411;
const FOVEA: Point = { x: 710, y: 700 };
const DISC: Point = { x: 225, y: 650 };

const RADII: Record<LesionClass, [least: number, most: number]> = {
  MA: [3, 5],
  HE: [9, 20],
  EX: [4, 9],
  SE: [16, 24],
};

type Counts = Partial<Record<LesionClass, number>>;

export const PATIENTS = {
  'SIM-1': { right: {}, left: {} },
  'SIM-2': { right: { MA: 9, HE: 5, EX: 14 }, left: { MA: 4 } },
  'SIM-3': { right: { MA: 5 }, left: { MA: 8, HE: 3, SE: 1 } },
  'SIM-4': { right: { MA: 12, HE: 10, SE: 2 }, left: { MA: 20, HE: 110, EX: 36, SE: 4 } },
} satisfies Record<string, Record<Eye, Counts>>;

export type SamplePatient = keyof typeof PATIENTS;

export interface PaintedLesion {
  kind: LesionClass;
  box: Box;
}

export const photoNameOf = (patient: SamplePatient, eye: Eye): string => `${patient}_${eye}.jpg`;

/** The same every time, in the pixels of that eye's photo. */
export function lesionsOf(patient: SamplePatient, eye: Eye): PaintedLesion[] {
  const between = randomUniform.source(randomLcg(Number(patient.at(-1)) / 10 + (eye === 'left' ? 0.05 : 0)));
  const counts: Counts = PATIENTS[patient][eye];
  function place(kind: LesionClass): Point {
    // Exudates gather round the fovea, and nothing lies on the disc.
    const reach = kind === 'EX' ? between(90, 190)() : Math.sqrt(between(130 ** 2, 600 ** 2)());
    const angle = kind === 'EX' ? between(-1.2, 0.6)() : between(0, 2 * Math.PI)();
    const point = { x: FOVEA.x + reach * Math.cos(angle), y: FOVEA.y + reach * Math.sin(angle) };
    return Math.hypot(point.x - DISC.x, point.y - DISC.y) < 160 ? place(kind) : point;
  }
  return LESIONS.flatMap((kind) =>
    range(counts[kind] ?? 0).map(() => {
      const { x, y } = place(kind);
      const across = between(...RADII[kind])();
      const down = across * between(0.7, 1.1)();
      const centre = eye === 'left' ? x : SIDE - x;
      return { kind, box: { x: centre - across, y: y - down, width: 2 * across, height: 2 * down } };
    }),
  );
}
