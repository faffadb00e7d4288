// Gathers photos of different eyes from one camera, to learn its dust from. No label is needed.
import type { Size } from '../../../shared/geometry.ts';
import { SMALLEST_RETINA } from '../../../shared/causes.ts';
import type { CameraProfile } from '../imaging/dust.ts';
import { areAlike, type Shading } from '../imaging/shading.ts';
import type { WorkerProcess } from './workerProcess.ts';

/** With fewer eyes, what a few of them share by chance would pass for dust. */
export const FEWEST_EYES = 24;
const ENOUGH_EYES = 48;
export const MOST_OPENED = 200;

/** A camera is known by the size of its photos. */
export const cameraOf = ({ width, height }: Size): string => `${width}x${height}`;

export const canBeGraded = ({ width, height }: Size): boolean => Math.max(width, height) >= SMALLEST_RETINA;

export class CameraSample {
  readonly #shadings: Shading[] = [];
  readonly #eyes = new Set<string>();

  get isFull(): boolean {
    return this.#shadings.length >= ENOUGH_EYES;
  }

  /** `eye` is any key that identifies a patient's eye, or null if that is unknown. */
  has(eye: string | null): boolean {
    return eye !== null && this.#eyes.has(eye);
  }

  /** One eye's lesions must never be taken for dust, so each eye counts once. */
  offer(shading: Shading, eye: string | null): void {
    if (this.isFull || this.has(eye) || this.#shadings.some((other) => areAlike(shading, other))) return;
    this.#shadings.push(shading);
    if (eye !== null) this.#eyes.add(eye);
  }

  /** Null if the camera is clean, and undefined if there are too few eyes to tell. */
  async profile(worker: WorkerProcess): Promise<CameraProfile | null | undefined> {
    return this.#shadings.length < FEWEST_EYES ? undefined : worker.run('findDust', this.#shadings);
  }
}
