// The gradients of convolutions, which tfjs's WASM back end lacks or works out one number at a time.
// With these, the same objectives train on every machine. Each is recast as a convolution, which WASM does quickly.
import * as tf from '@tensorflow/tfjs';
import { range } from 'd3-array';

type Geometry = tf.backend_util.Conv2DInfo;
type Shape = [number, number, number, number];

/** A stretch along each of a picture's two axes, as its start and length. What lies outside the picture is 0. */
function windowOf(x: tf.Tensor4D, rows: [number, number], columns: [number, number]): tf.Tensor4D {
  const margins = [rows, columns].map(([start, length], i): [number, number] => [
    Math.max(0, -start),
    Math.max(0, start + length - x.shape[i + 1]),
  ]);
  return tf
    .pad(x, [[0, 0], ...margins, [0, 0]])
    .slice([0, Math.max(0, rows[0]), Math.max(0, columns[0]), 0], [-1, rows[1], columns[1], -1]);
}

/** With a stride, input pixels fall into phases that each meet other taps. One convolution gives every phase. */
function inputGradient(dy: tf.Tensor4D, filter: tf.Tensor4D, at: Geometry): tf.Tensor {
  const { filterHeight, filterWidth, inChannels, outChannels, strideHeight: stride } = at;
  const [rows, columns] = [filterHeight, filterWidth].map((size) => Math.ceil(size / stride));
  const phases = stride * stride * inChannels;
  const taps = filter.dataSync();
  const turned = new Float32Array(rows * columns * outChannels * phases);
  let from = 0;
  for (const y of range(filterHeight))
    for (const x of range(filterWidth)) {
      const tap = (rows - 1 - Math.floor(y / stride)) * columns + columns - 1 - Math.floor(x / stride);
      const to = tap * outChannels * phases + ((y % stride) * stride + (x % stride)) * inChannels;
      for (let i = 0; i < inChannels; i++)
        for (let o = 0; o < outChannels; o++) turned[to + o * phases + i] = taps[from++];
    }
  const { top, left } = at.padInfo;
  const full = tf.conv2d(dy, tf.tensor4d(turned, [rows, columns, outChannels, phases]), 1, [
    [0, 0],
    [rows - 1, rows - 1],
    [columns - 1, columns - 1],
    [0, 0],
  ]);
  return windowOf(stride > 1 ? tf.depthToSpace(full, stride) : full, [top, at.inHeight], [left, at.inWidth]);
}

/**
 * For each row of the filter, the input's rows that it meets are laid out as channels, and `dy` slides along them.
 * The long sum is then over channels, which is the quick direction.
 */
function filterGradient(x: tf.Tensor4D, dy: tf.Tensor4D, at: Geometry): tf.Tensor {
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, outChannels } = at;
  const { filterHeight, filterWidth, strideHeight: stride, padInfo } = at;
  const lines = batchSize * outHeight;
  const width = (outWidth - 1) * stride + filterWidth;
  const pixels = x.dataSync();
  const laid = new Float32Array(filterHeight * inChannels * width * lines);
  const plane = width * lines;
  for (let tap = 0; tap < filterHeight; tap++)
    for (let column = padInfo.left; column < Math.min(width, padInfo.left + inWidth); column++)
      for (let line = 0; line < lines; line++) {
        const row = (line % outHeight) * stride + tap - padInfo.top;
        if (row < 0 || row >= inHeight) continue;
        const from =
          ((Math.floor(line / outHeight) * inHeight + row) * inWidth + column - padInfo.left) * inChannels;
        const to = tap * inChannels * plane + column * lines + line;
        for (let c = 0; c < inChannels; c++) laid[to + c * plane] = pixels[from + c];
      }
  const sliding = dy.reshape([lines, outWidth, outChannels]).transpose([1, 0, 2]).expandDims<tf.Tensor4D>(0);
  const rows = tf.tensor4d(laid, [1, filterHeight * inChannels, width, lines]);
  return tf
    .conv2d(rows, sliding, 1, 'valid', 'NHWC', [1, stride])
    .reshape([filterHeight, inChannels, filterWidth, outChannels])
    .transpose([0, 2, 1, 3]);
}

/** Calls `visit` wherever a tap of a depthwise filter meets a pixel, with the places of their first channels. */
function forEachTap(at: Geometry, visit: (input: number, tap: number, output: number) => void): void {
  const { inHeight, inWidth, outHeight, outWidth, inChannels: channels, strideHeight: stride, padInfo } = at;
  for (let output = 0; output < at.batchSize * outHeight * outWidth; output++) {
    const line = Math.floor(output / outWidth);
    for (let tap = 0; tap < at.filterHeight * at.filterWidth; tap++) {
      const row = (line % outHeight) * stride + Math.floor(tap / at.filterWidth) - padInfo.top;
      const column = (output % outWidth) * stride + (tap % at.filterWidth) - padInfo.left;
      if (row < 0 || row >= inHeight || column < 0 || column >= inWidth) continue;
      const input = (Math.floor(line / outHeight) * inHeight + row) * inWidth + column;
      visit(input * channels, tap * channels, output * channels);
    }
  }
}

function depthwiseInputGradient(dy: tf.Tensor4D, filter: tf.Tensor4D, at: Geometry): tf.Tensor {
  const slopes = dy.dataSync();
  const taps = filter.dataSync();
  const channels = at.inChannels;
  const sums = new Float32Array(tf.util.sizeFromShape(at.inShape));
  forEachTap(at, (input, tap, output) => {
    for (let c = 0; c < channels; c++) sums[input + c] += slopes[output + c] * taps[tap + c];
  });
  return tf.tensor(sums, at.inShape);
}

function depthwiseFilterGradient(x: tf.Tensor4D, dy: tf.Tensor4D, at: Geometry): tf.Tensor {
  const pixels = x.dataSync();
  const slopes = dy.dataSync();
  const channels = at.inChannels;
  const sums = new Float32Array(tf.util.sizeFromShape(at.filterShape));
  forEachTap(at, (input, tap, output) => {
    for (let c = 0; c < channels; c++) sums[tap + c] += slopes[output + c] * pixels[input + c];
  });
  return tf.tensor(sums, at.filterShape);
}

interface Call {
  inputs: { x?: tf.Tensor4D; filter?: tf.Tensor4D; dy: tf.Tensor4D };
  attrs: {
    strides: number | [number, number];
    pad: 'same' | 'valid';
    inputShape?: Shape;
    filterShape?: Shape;
  };
}

function register(kernelName: string, depthwise: boolean, gradient: typeof inputGradient): void {
  const kernelFunc = ({ inputs: { x, filter, dy }, attrs }: Call): tf.TensorInfo => {
    const [input, taps] = [x?.shape ?? attrs.inputShape, filter?.shape ?? attrs.filterShape] as [
      Shape,
      Shape,
    ];
    const at = tf.backend_util.computeConv2DInfo(
      input,
      taps,
      attrs.strides,
      1,
      attrs.pad,
      undefined,
      depthwise,
    );
    if (at.strideHeight !== at.strideWidth || (depthwise && at.outChannels !== at.inChannels))
      throw new Error('This kind of convolution cannot be trained without native TensorFlow.');
    const result = tf.tidy(() => (x ? gradient(x, dy, at) : gradient(dy, filter as tf.Tensor4D, at)));
    // tfjs makes a tensor of its own from what a kernel returns, and that one must outlive this.
    const { dataId, shape, dtype } = result;
    tf.backend().incRef(dataId);
    result.dispose();
    return { dataId, shape, dtype };
  };
  if (tf.getKernelsForBackend('wasm').some((kernel) => kernel.kernelName === kernelName))
    tf.unregisterKernel(kernelName, 'wasm');
  tf.registerKernel({ kernelName, backendName: 'wasm', kernelFunc: kernelFunc as unknown as tf.KernelFunc });
}

export function addWasmGradients(): void {
  register(tf.Conv2DBackpropInput, false, inputGradient);
  register(tf.Conv2DBackpropFilter, false, filterGradient);
  register(tf.DepthwiseConv2dNativeBackpropInput, true, depthwiseInputGradient);
  register(tf.DepthwiseConv2dNativeBackpropFilter, true, depthwiseFilterGradient);
}
