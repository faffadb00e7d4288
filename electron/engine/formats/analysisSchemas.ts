// The results of analysis as JSON: in a project, and in the files that `analyze` keeps.
import { z } from 'zod';
import { ATTENTION, NO_RETINA_CAUSES, UNGRADABLE_CAUSES } from '../../../shared/causes.ts';
import type { Findings } from '../../../shared/findings.ts';
import { GRADES } from '../../../shared/grading.ts';
import { LESIONS } from '../../../shared/layers.ts';
import type { Shapes } from '../../../shared/measurements/photo.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { codesOf } from '../../../shared/words.ts';

const n = z.number();
const flag = z.boolean();
const point = z.object({ x: n, y: n });
const box = point.extend({ width: n, height: n });
const byLesion = z.record(z.enum(LESIONS), n);
const noRetina = z.enum(codesOf(NO_RETINA_CAUSES));

export const squareSchema = z.object({ left: n, top: n, side: n });
export const spotsSchema = z.array(point.extend({ radius: n }));
export const lesionsSchema = z.array(
  z.object({ kind: z.enum(LESIONS), area: n, centre: point, box, confidence: n }),
);
export const profileSchema = z.object({
  id: z.string(),
  size: z.object({ width: n, height: n }),
  specks: z.array(box.extend({ depths: z.array(n) })),
});

const seen = z.object({
  disc: point.extend({ diameter: n }).nullable(),
  fovea: point.nullable(),
  eye: z.enum(EYES).nullable(),
  quality: n,
  counts: byLesion,
});

export const observationSchema = z.union([
  z.object({ noRetina }),
  seen.extend({
    sure: byLesion,
    features: z.instanceof(Float32Array).or(z.array(n).transform((values) => Float32Array.from(values))),
    dust: z.object({ profile: z.string(), spots: spotsSchema }).optional(),
    view: z.object({
      retinaWidth: n,
      monochrome: flag,
      isRetina: flag,
      clear: flag,
      partial: flag,
      macula: flag,
      vesselShare: n,
      sharpness: n,
    }),
  }),
]);

const retina = seen.extend({
  referableProbability: n,
  diseases: z.record(z.string(), n),
  suspected: z.array(z.string()),
  serious: z.array(z.string()).optional(),
  maculaUnseen: flag.optional(),
  dust: z.object({ profile: z.string(), spots: n }).optional(),
});

const grading = z.object({
  grade: z.literal(GRADES),
  edemaRisk: z.literal([0, 1, 2]),
  probabilities: z.array(n),
  threshold: n,
  attention: z.array(z.enum(codesOf(ATTENTION))),
});

export const findingsSchema: z.ZodType<Findings> = z.discriminatedUnion('status', [
  retina.extend({ status: z.literal('graded'), ...grading.shape }),
  retina.extend({
    status: z.literal('ungradable'),
    reason: z.enum(codesOf(UNGRADABLE_CAUSES)),
    withPartner: grading.optional(),
  }),
  z.object({ status: z.literal('not_retina'), reason: noRetina }),
  z.object({ status: z.literal('unreadable'), reason: z.string() }),
]);

export const shapesSchema = z.object({
  patches: z.array(z.object({ x: n, y: n, area: n, height: n })),
  vessels: z
    .object({
      density: n.nullable(),
      calibre: n.nullable(),
      tortuosity: n.nullable(),
      fractalDimension: n.nullable(),
    })
    .nullable(),
}) satisfies z.ZodType<Shapes>;
