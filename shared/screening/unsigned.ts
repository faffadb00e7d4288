// Unsigned findings apply to the photos that they were entered on, and must not be signed for different photos.
import { byKey } from '../layers.ts';
import { EYES, unremarkableEye, type Eye, type EyeRead } from './eye.ts';
import type { VisitRead } from './outcome.ts';
import { fieldsIn } from './workflow.ts';

export interface UnsignedRead {
  read: VisitRead;
  /** The photos that it was entered on, as `fieldsKey` writes them. */
  fields: string;
  /** What had been entered for each eye that then lost a photo, until that eye is graded again. */
  cleared: Partial<Record<Eye, EyeRead>>;
}

const isBlank = (entry: EyeRead): boolean =>
  JSON.stringify(entry) === JSON.stringify(unremarkableEye(entry.view !== 'missing'));

/** Updates the entries for the visit's current photos, `now`. An eye that has lost a photo is cleared. */
export function afterMoves({ read, fields, cleared: before }: UnsignedRead, now: string): UnsignedRead {
  const photosOf = (key: string, eye: Eye): number[] =>
    fieldsIn(key).flatMap((field) => (field.eye === eye ? field.id : []));
  const cleared: Partial<Record<Eye, EyeRead>> = {};
  const eyes = byKey(EYES, (eye) => {
    const entry = read.eyes[eye];
    const photos = photosOf(now, eye);
    const lost = photosOf(fields, eye).some((id) => !photos.includes(id));
    if (isBlank(entry) && before[eye]) cleared[eye] = before[eye];
    if (lost && !isBlank(entry)) cleared[eye] = entry;
    return lost || photos.length > 0 === (entry.view === 'missing')
      ? unremarkableEye(photos.length > 0)
      : entry;
  });
  return { read: { ...read, eyes }, fields: now, cleared };
}
