import { expect, test } from 'vitest';
import { originalPath } from '../../../electron/engine/project/photoFiles.ts';
import { getPhoto } from '../../../electron/engine/project/photos.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { writeFileSync } from 'node:fs';
import { redfree } from '../../support/cli.ts';
import { dicomFile } from '../../support/dicom.ts';
import { servedEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { blank } from '../../support/pictures.ts';

test('what the engine logs names no patient, whatever goes wrong', async () => {
  const tags = { PatientID: 'Quimby-7', PatientName: 'Quimby^Ada' };
  using folder = scratch({
    'in/Quimby Ada/Quimby_left.png': await blank(1),
    'in/Quimby Ada/Quimby_right.jpg': (await blank(2)).subarray(0, 60),
    'in/Quimby.dcm': dicomFile(1, tags),
    'in/Quimby cut.dcm': dicomFile(2, tags).subarray(0, 500),
    'in/Quimby.csv': 'file,patient,dr_grade\nQuimby_left.png,Quimby-7,9\nQuimby_lost.png,Quimby-8,1\n',
    // A file where a folder of masks must go.
    'out/masks': '',
  });
  const project = folder.path('p');
  const logs = [] as string[];
  async function run(status: number, ...args: string[]) {
    const result = await redfree(args);
    expect(result.status, args[0]).toBe(status);
    logs.push(result.stderr);
  }
  await run(0, 'analyze', folder.path('in'), '--out', folder.path('fine'), '--shard', '1/1');
  await run(1, 'analyze', folder.path('in'), '--out', folder.path('out'), '--masks');
  await run(0, 'import', project, folder.path('in'));
  {
    using open = openProject(project);
    writeFileSync(originalPath(project, getPhoto(open.db, 1)), 'altered');
  }
  await run(0, 'run', project);
  await run(1, 'export', project, '--format', 'package', '--out', folder.path('package'));
  await run(1, 'train', project, '--target', 'grade');
  await run(1, 'check', project);
  await run(0, 'backup', project, '--out', folder.path('backup'));
  await using engine = await servedEngine(folder.path('home'), project);
  await engine.api.project.import.mutate([folder.path('in/Quimby Ada')]).catch(() => undefined);
  await fetch(`${engine.origin}/api/photos/1/red-free`, { headers: engine.headers() });
  await engine.kill();
  logs.push(await engine.log);
  expect(logs.every(Boolean)).toBe(true);
  expect(logs.join('')).not.toMatch(/quimby/i);
});
