import sharp from 'sharp';
import { clamp, type Size } from '../../../../shared/geometry.ts';
import { Problem } from '../../problem.ts';
import { withoutPadding } from '../pictures/jpeg.ts';
import { codecs, type Dataset } from './libraries.ts';
import { decodeRle } from './rle.ts';

const UNCOMPRESSED = /^1\.2\.840\.10008\.1\.2(\.1(\.99)?|\.2)?$/;
const [BIG_ENDIAN, RLE, JPEG_BASELINE] = ['2', '5', '4.50'].map((end) => `1.2.840.10008.1.2.${end}`);
/** Tells a JPEG decoder that the three channels are RGB already. */
const ADOBE_RGB = Buffer.from('ffee000e41646f626500640000000000', 'hex');

type Samples = Uint8Array | Uint16Array;

export const isCompressed = (syntax: string): boolean => !UNCOMPRESSED.test(syntax);

function bytesOf(value: unknown): Buffer {
  const parts = [value].flat().filter((part) => part instanceof ArrayBuffer);
  return Buffer.concat(parts.map((part) => new Uint8Array(part)));
}

function asSamples(bytes: Buffer, wide: boolean): Samples {
  return wide ? new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1) : bytes;
}

function interleaved(data: Dataset, syntax: string, pixels: number, channels: number): Samples {
  const bytes = bytesOf(data.PixelData);
  const wide = data.BitsAllocated === 16;
  const stored = asSamples(wide && syntax === BIG_ENDIAN ? bytes.swap16() : bytes, wide);
  const halved = data.PhotometricInterpretation === 'YBR_FULL_422';
  if (stored.length < pixels * (halved ? 2 : channels))
    throw new Error('it has fewer pixels than its header says');
  const samples = wide ? new Uint16Array(pixels * channels) : new Uint8Array(pixels * channels);
  for (let i = 0; i < samples.length; i++) {
    const pixel = Math.floor(i / channels);
    const channel = i % channels;
    // Two pixels share their colour: Y Y Cb Cr.
    if (halved) samples[i] = stored[(pixel >> 1) * 4 + (channel === 0 ? pixel % 2 : channel + 1)];
    else samples[i] = stored[data.PlanarConfiguration === 1 ? channel * pixels + pixel : i];
  }
  return samples;
}

async function decompressed(data: Dataset, syntax: string, size: Size, channels: number): Promise<Samples> {
  const frame = bytesOf(data.PixelData);
  const wide = data.BitsAllocated === 16;
  if (syntax === RLE) return decodeRle(frame, size.width * size.height, channels, wide ? 2 : 1);
  if (!codecs().hasCodec(syntax))
    throw new Problem(`Redfree cannot read this DICOM compression (${syntax}).`);
  const info = {
    rows: size.height,
    columns: size.width,
    bitsAllocated: data.BitsAllocated,
    samplesPerPixel: channels,
    signed: false,
  };
  const { imageFrame } = await codecs().decode(new Uint8Array(frame), info, syntax);
  return asSamples(Buffer.from(imageFrame.buffer, imageFrame.byteOffset, imageFrame.byteLength), wide);
}

function paletteOf(data: Dataset): ((index: number) => number)[] {
  return ['Red', 'Green', 'Blue'].map((colour) => {
    const [count, first, bits] = data[`${colour}PaletteColorLookupTableDescriptor`] as number[];
    const bytes = bytesOf(data[`${colour}PaletteColorLookupTableData`]);
    const table = asSamples(bytes, bytes.length >= 2 * (count || 65536));
    if (table.length === 0) throw new Error('its palette is missing');
    return (index) => table[clamp(index - first, 0, table.length - 1)] >> (bits - 8);
  });
}

function toRgb(samples: Samples, data: Dataset, pixels: number): Uint8Array {
  const rgb = new Uint8ClampedArray(pixels * 3);
  const kind = String(data.PhotometricInterpretation);
  const scale = 255 / (2 ** Number(data.BitsStored) - 1);
  if (kind === 'PALETTE COLOR') {
    const palette = paletteOf(data);
    for (let i = 0; i < rgb.length; i++) rgb[i] = palette[i % 3](samples[Math.floor(i / 3)]);
  } else if (kind.startsWith('MONOCHROME')) {
    const shown = (level: number): number => (kind === 'MONOCHROME1' ? 255 - level : level);
    for (let i = 0; i < rgb.length; i++) rgb[i] = shown(samples[Math.floor(i / 3)] * scale);
  } else if (kind.startsWith('YBR_FULL')) {
    for (let i = 0; i < rgb.length; i += 3) {
      const y = samples[i] * scale;
      const cb = samples[i + 1] * scale - 128;
      const cr = samples[i + 2] * scale - 128;
      rgb[i] = y + 1.402 * cr;
      rgb[i + 1] = y - 0.344136 * cb - 0.714136 * cr;
      rgb[i + 2] = y + 1.772 * cb;
    }
    // JPEG 2000 undoes its own two colour transforms.
  } else if (['RGB', 'YBR_ICT', 'YBR_RCT'].includes(kind))
    for (let i = 0; i < rgb.length; i++) rgb[i] = samples[i] * scale;
  else throw new Problem(`Redfree cannot read this DICOM colour model (${kind}).`);
  return new Uint8Array(rgb.buffer);
}

/** Three bytes a pixel. */
export async function dicomPixels(data: Dataset, syntax: string, size: Size): Promise<Uint8Array> {
  const pixels = size.width * size.height;
  const channels = Number(data.SamplesPerPixel);
  if (![8, 16].includes(Number(data.BitsAllocated)) || data.PixelRepresentation === 1) {
    throw new Problem('This DICOM picture is not made of unsigned 8- or 16-bit samples, as a photograph is.');
  }
  if (syntax === JPEG_BASELINE) {
    const frame = withoutPadding(bytesOf(data.PixelData));
    const isRgb = data.PhotometricInterpretation === 'RGB';
    const jpeg = isRgb ? Buffer.concat([frame.subarray(0, 2), ADOBE_RGB, frame.subarray(2)]) : frame;
    const image = sharp(jpeg, { failOn: 'warning', limitInputPixels: pixels }).negate(
      data.PhotometricInterpretation === 'MONOCHROME1',
    );
    const rgb = await image.toColourspace('srgb').raw().toBuffer();
    if (rgb.length !== pixels * 3) throw new Error('its picture is not the size that its header says');
    return rgb;
  }
  const samples = UNCOMPRESSED.test(syntax)
    ? interleaved(data, syntax, pixels, channels)
    : await decompressed(data, syntax, size, channels);
  if (samples.length !== pixels * channels)
    throw new Error('its picture is not the size that its header says');
  return toRgb(samples, data, pixels);
}
