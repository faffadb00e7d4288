import { expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { copyPairs } from '../../../electron/engine/project/photos.ts';
import { scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { photo, projectAt } from '../../support/projects.ts';

test('a smaller, recompressed copy is known for one; another view, and plain pictures that differ, are not', async () => {
  using folder = scratch({
    'in/1.png': await sample(1200).png().toBuffer(),
    'in/2.jpg': await sample(500).jpeg({ quality: 70 }).toBuffer(),
    'in/3.png': await sample(1200).flip().png().toBuffer(),
    'in/4.png': await photo(1),
    'in/5.png': await photo(2),
    'in/6.png': await photo(2),
  });
  using worker = new WorkerProcess();
  using project = projectAt(folder.path('p'), worker);
  await project.import(folder.path('in'));
  expect(copyPairs(project.db).toSorted()).toEqual([
    [1, 2],
    [5, 6],
  ]);
});
