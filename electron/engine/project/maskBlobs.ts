import { deflateSync, inflateSync } from 'node:zlib';
import type { Size } from '../../../shared/geometry.ts';
import { fromRunLengths, toRunLengths } from '../../../shared/masks/coding.ts';
import type { Mask } from '../../../shared/masks/mask.ts';
import { runLengths } from './revisionSchema.ts';

/** Run lengths as JSON, deflated: small, and readable in any language. */
export function packMask(mask: Mask): Buffer {
  return deflateSync(JSON.stringify(toRunLengths(mask)), { level: 3 });
}

export function unpackMask(blob: Uint8Array, photo: Size): Mask {
  return fromRunLengths(runLengths.parse(JSON.parse(inflateSync(blob).toString())), photo);
}
