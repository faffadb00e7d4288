import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { filesUnder } from '../../support/projects.ts';

test("erasing takes the copies that a crash left, and no file that is not Redfree's", async () => {
  using day = await clinic({ ...bothEyes('1', 10), 'elsewhere/letter.pdf': 'x' });
  const { folder } = day;
  folder.write(`p/photos/aa/${'a'.repeat(64)}.jpg.12345`, 'half a photo');
  symlinkSync(folder.path('elsewhere'), folder.path('p/photos/zz'), 'junction');
  await day.api.screening.erase.mutate((await day.visits())[0].id);
  expect(filesUnder(folder.path('elsewhere'))).toEqual(['letter.pdf']);
  expect(filesUnder(folder.path('p/photos')).filter((name) => !name.startsWith('zz'))).toEqual([]);
});
