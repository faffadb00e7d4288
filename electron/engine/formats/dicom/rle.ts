/**
 * Decodes DICOM's RLE into interleaved samples.
 * Written here because the libraries' decoders garble 16-bit colour without an error.
 */
export function decodeRle(
  frame: Buffer,
  pixels: number,
  channels: number,
  bytesPerSample: 1 | 2,
): Uint8Array | Uint16Array {
  const segments = channels * bytesPerSample;
  if (frame.readUInt32LE(0) !== segments) throw new Error('its RLE segments do not match its header');
  const samples =
    bytesPerSample === 1 ? new Uint8Array(pixels * channels) : new Uint16Array(pixels * channels);
  for (let segment = 0; segment < segments; segment++) {
    const channel = Math.floor(segment / bytesPerSample);
    const shift = bytesPerSample === 2 && segment % 2 === 0 ? 8 : 0;
    let at = frame.readUInt32LE(4 + 4 * segment);
    for (let pixel = 0; pixel < pixels;) {
      const code = frame.readInt8(at++);
      if (code === -128) continue;
      for (let i = 0; i <= Math.abs(code) && pixel < pixels; i++) {
        samples[pixel++ * channels + channel] |= frame.readUInt8(code < 0 ? at : at + i) << shift;
      }
      at += code < 0 ? 1 : code + 1;
    }
  }
  return samples;
}
