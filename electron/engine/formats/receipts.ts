// What `analyze` notes beside its results, so that a second run repeats only what has changed.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { z } from 'zod';
import type { Findings } from '../../../shared/findings.ts';
import { LAYER_CODE } from '../../../shared/ownLayers.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { shapesSchema } from './analysisSchemas.ts';
import { writeWhole } from './atomicFiles.ts';
import { WRITTEN_LIST, type Proof } from './ownFiles.ts';

export const RECEIPTS = '.redfree-done';
export const RESULTS_TABLE = 'results.csv';
export const IMAGE_FOLDERS = ['masks', 'probabilities'] as const;

/** Raise it when a file would be read or judged differently by the same models: older results are then made again. */
export const RULES = 2;

const schema = z.object({
  hash: z.string(),
  model: z.string(),
  rules: z.int().default(1),
  /** Set if there was no profile for the photo's camera. It is analysed again once there is. */
  unknownCamera: z.string().optional(),
  ownLayers: z.array(z.string().regex(LAYER_CODE)).optional(),
  drawn: z.array(shapesSchema.extend({ layer: z.string(), source: z.string() })).optional(),
  result: z.object({
    findings: z.custom<Findings>((value) => z.object({ status: z.string() }).safeParse(value).success),
    patient: z.string().optional(),
    eye: z.enum(EYES).nullish(),
    date: z.string().nullish(),
  }),
});

/** Says what the files under one stem were made from. It is written after them. */
export type Receipt = z.infer<typeof schema>;

export function receiptPath(out: string, stem: string, ending = '.json'): string {
  return join(out, RECEIPTS, hash('sha256', stem) + ending);
}

/** Null if it is missing or damaged: either way the photo is analysed again. */
export async function readReceipt(out: string, stem: string): Promise<Receipt | null> {
  try {
    return schema.parse(JSON.parse(await readFile(receiptPath(out, stem), 'utf8')));
  } catch {
    return null;
  }
}

export async function writeReceipt(out: string, stem: string, receipt: Receipt): Promise<void> {
  await writeWhole(receiptPath(out, stem), JSON.stringify(receipt));
}

// Version 0.1.0 kept no list of what it wrote. Its files are known by their receipts, and by first bytes that
// a spreadsheet or a drawing program changes when it saves them.
const FIRST_TABLE_HEADER =
  /^file,status,reason,patient,eye,dr_grade,edema_risk,referable_probability,[\w,]+,quality,eye_source\n/;
/** 8-bit grey, 1,000 pixels a metre, and then at once the pixels, lightly compressed. */
const FIRST_PNG_START =
  /^89504e470d0a1a0a0000000d49484452.{16}0800000000.{8}0000000970485973000003e8000003e801.{16}49444154.8(4f|5e|43|47|4b|53|57|5b)/;

/** Whether only version 0.1.0 has written to this folder. */
function isUnlisted(out: string): boolean {
  return existsSync(join(out, RECEIPTS)) && !existsSync(join(out, WRITTEN_LIST));
}

/** The folder of results in which a file lies as a mask or a probability map, and its stem there. */
function placeOf(path: string): { out: string; stem: string } | null {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (!IMAGE_FOLDERS.some((name) => name === basename(folder))) continue;
    const out = dirname(folder);
    const name = relative(folder, path).replaceAll(sep, '/');
    if (existsSync(join(out, RECEIPTS))) return { out, stem: name.replace(/_[A-Z]{2}\.png$/, '') };
  }
  return null;
}

function isFirstImage(path: string, start: Buffer): boolean {
  const place = FIRST_PNG_START.test(start.toString('hex', 0, 64)) ? placeOf(path) : null;
  return place !== null && existsSync(receiptPath(place.out, place.stem));
}

/** Whether this may be model output of version 0.1.0, which marked no images. If in doubt, it is refused as ground truth. */
export function mayBeUnmarked(path: string, start: Buffer): boolean {
  const place = placeOf(path);
  return place !== null && (isUnlisted(place.out) || isFirstImage(path, start));
}

/** The proof for what version 0.1.0 wrote. */
export function writtenUnlisted(out: string): Proof {
  const unlisted = isUnlisted(out);
  return (path, content) =>
    path === join(out, RESULTS_TABLE)
      ? unlisted && FIRST_TABLE_HEADER.test(content.toString('utf8', 0, 1000))
      : isFirstImage(path, content);
}
