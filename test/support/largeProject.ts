import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { storePhotoBytes } from '../../electron/engine/project/photoFiles.ts';
import { addPhoto } from '../../electron/engine/project/photos.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { getVisit, visitIdOf } from '../../electron/engine/project/visits.ts';
import { updateListings } from '../../electron/engine/screening/listings.ts';
import { placeInVisit } from '../../electron/engine/screening/regroup.ts';
import type { Grade } from '../../shared/grading.ts';
import { graded } from './findings.ts';
import { sample } from './pictures.ts';
import { signAs, visitRead } from './reads.ts';
import { bundled } from './unseenCamera.ts';

/** Two photos a visit, all with made-up predictions, and nine visits in ten signed. The photos share 50 files. */
export async function largeProject(path: string, photos: number) {
  using project = openProject(path, { create: true });
  const { db } = project;
  const random = randomLcg(0.5);
  const files = await Promise.all(
    range(50).map(async (n) =>
      storePhotoBytes(
        path,
        await sample(700 + n)
          .jpeg()
          .toBuffer(),
      ),
    ),
  );
  db.transaction(() => {
    for (const n of range(photos / 2)) {
      const grade = (random() < 0.8 ? 0 : Math.ceil(4 * random())) as Grade;
      const ids = ['left', 'right'].map((eye) => {
        const { id } = addPhoto(db, { name: `P${n}_${eye}.jpg` }, { ...files[0], hash: `${n}${eye}` });
        db.prepare("INSERT INTO observation (id, photo_id, networks, seen) VALUES (:id, :id, '', '{}')").run({
          id,
        });
        db.prepare("INSERT INTO prediction VALUES (NULL, :id, :model, '', :id, :findings)").run({
          id,
          model: bundled.version,
          findings: JSON.stringify(graded(grade, random())),
        });
        return id;
      });
      placeInVisit(
        db,
        ids,
        { identifier: `P${n}`, name: `Patient ${n}`, birthDate: null },
        `2026-01-${10 + (n % 20)}`,
        'A',
      );
      const visit = getVisit(db, visitIdOf(db, ids[0]));
      if (n < 0.45 * photos) signAs(db, visit, visitRead({ typedGrade: grade }), 'A');
    }
    updateListings(db);
    for (const [n, { hash, width }] of files.entries())
      db.prepare('UPDATE photo SET hash = ?, width = ?, height = ? WHERE id % 50 = ?').run(
        hash,
        width,
        width,
        n,
      );
  })();
}
