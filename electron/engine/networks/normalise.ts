// Turns a crop into a network's input. The twin of models/recipe/normalise.py.
import * as tf from '@tensorflow/tfjs';
import type { NetworkCard } from './cards.ts';

const GRID = 64;
const GAIN = 8;
/** How much of the broad shading `shaded-contrast` keeps. A detachment or a pale retina shows in it. */
const SHADE = 0.2;

/** A square of RGB bytes, and 255 or 0 for whether each pixel shows retina. */
export interface Planes {
  pixels: Uint8Array;
  inside: Uint8Array;
}

function smooth(x: tf.Tensor4D): tf.Tensor4D {
  const box = (t: tf.Tensor4D): tf.Tensor4D =>
    tf.avgPool(
      tf.pad(
        t,
        [0, 2, 2, 0].map((n): [number, number] => [n, n]),
      ),
      5,
      1,
      'valid',
    );
  const cell = x.shape[1] / GRID;
  return box(box(tf.avgPool(x, cell, cell, 'valid')));
}

/** Each pixel less its neighbourhood, relative to the exposure: what differs by camera goes. */
function localContrast(colour: tf.Tensor4D, inside: tf.Tensor4D, shade: number): tf.Tensor {
  // Full-size steps are freed as it goes, since WASM's memory never shrinks.
  const [coarse, gain] = tf.tidy((): [tf.Tensor4D, tf.Tensor] => {
    const lit = colour.mul<tf.Tensor4D>(inside);
    // Row by row: a single float32 sum over millions of pixels loses precision.
    const mean = (t: tf.Tensor): tf.Tensor => t.mean(1).mean([0, 1]);
    const colours = mean(lit).div(mean(inside).add(1e-4));
    const around = smooth(lit).div(smooth(inside).add(1e-4));
    return [around.mul(1 - shade).add(colours.mul(shade)), tf.div(GAIN, colours.mean().add(0.05))];
  });
  const size: [number, number] = [colour.shape[1], colour.shape[2]];
  const detail = tf.tidy(() => colour.sub(tf.image.resizeBilinear(coarse, size, false, true)));
  return tf.tidy(() => detail.mul(inside.mul(gain))).clipByValue(-6, 6);
}

export function normalise(planes: Planes, { size, normalise: method }: NetworkCard['input']): tf.Tensor {
  return tf.tidy(() => {
    const unit = (bytes: Uint8Array, channels: number): tf.Tensor4D =>
      tf.tidy(() => tf.tensor4d(new Float32Array(bytes), [1, size, size, channels]).div(255));
    const colour = unit(planes.pixels, 3);
    const inside = unit(planes.inside, 1);
    if (method === 'plain' || method === 'equalised-grey') return colour.mul(inside).mul(4).sub(1);
    return localContrast(colour, inside, method === 'shaded-contrast' ? SHADE : 0);
  });
}
