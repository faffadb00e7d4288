// Findings that a grader has entered are findings in certain photos, and must not be signed over others.
import { byKey } from '../layers.ts';
import { EYES, unremarkableEye, type Eye, type EyeRead } from './eye.ts';
import type { VisitRead } from './outcome.ts';
import { fieldsIn } from './workflow.ts';

export interface UnsignedRead {
  read: VisitRead;
  /** The photos that it was entered on, as `fieldsKey` writes them. */
  fields: string;
}

/** The entries that still hold for the photos in `now`, and those of each eye that has lost a photo. */
export function afterMoves(
  { read, fields }: UnsignedRead,
  now: string,
): { read: VisitRead; cleared: Partial<Record<Eye, EyeRead>> } {
  const photosOf = (key: string, eye: Eye): number[] =>
    fieldsIn(key).flatMap((field) => (field.eye === eye ? field.id : []));
  const cleared: Partial<Record<Eye, EyeRead>> = {};
  const eyes = byKey(EYES, (eye) => {
    const [entry, photos] = [read.eyes[eye], photosOf(now, eye)];
    const lost = photosOf(fields, eye).some((id) => !photos.includes(id));
    if (lost && JSON.stringify(entry) !== JSON.stringify(unremarkableEye(true))) cleared[eye] = entry;
    return lost || photos.length > 0 === (entry.view === 'missing')
      ? unremarkableEye(photos.length > 0)
      : entry;
  });
  return { read: { ...read, eyes }, cleared };
}
