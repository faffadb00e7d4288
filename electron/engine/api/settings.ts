import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeWholeSync } from '../formats/atomicFiles.ts';

const PORT = 'A port is a whole number up to 65535.';

export const listeningSchema = z.object({
  host: z.string().trim().min(1, 'Choose an address.'),
  port: z.int(PORT).min(0, PORT).max(65_535, PORT),
  /** The paths of the clinic's own. */
  certificate: z.object({ cert: z.string(), key: z.string() }).optional(),
});
export type Listening = z.infer<typeof listeningSchema>;

const schema = z.object({
  grader: z.string().nullable().default(null),
  blankStart: z.boolean().default(false),
  /** By project. Kept here, since a project from elsewhere must not be able to name a folder to read. */
  watched: z.record(z.string(), z.string()).default({}),
  /** By project, the paths granted to its latest jobs. Kept here so that a project from elsewhere cannot grant itself paths. */
  jobPlaces: z.record(z.string(), z.array(z.string()).optional()).default({}),
  /** Set only while a project is shared, so that it outlasts a crash and nothing else. */
  sharing: listeningSchema.extend({ project: z.string() }).nullable().default(null),
  recent: z.array(z.string()).default([]),
});

/** What this user's Redfree remembers outside any project. */
export type Settings = z.infer<typeof schema>;

export function readSettings(home: string): Settings {
  try {
    return schema.parse(JSON.parse(readFileSync(join(home, 'settings.json'), 'utf8')));
  } catch {
    // A missing or damaged settings file loses little, so the defaults are used.
    return schema.parse({});
  }
}

export function writeSettings(home: string, settings: Settings): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeWholeSync(join(home, 'settings.json'), JSON.stringify(settings, null, 2));
}
