import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { addFacts } from '../../../electron/engine/project/facts.ts';
import { changesSince, provenanceNow } from '../../../electron/engine/project/provenance.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { getVisit, visitIdOf } from '../../../electron/engine/project/visits.ts';
import { decidedDiseases, decidedGrade } from '../../../electron/engine/screening/photoLabel.ts';
import { setEye } from '../../../electron/engine/project/placements.ts';
import { retractable, takeBack } from '../../../electron/engine/screening/signing.ts';
import { GRADES } from '../../../shared/grading.ts';
import type { LabelKind } from '../../../shared/provenance.ts';
import { scratch } from '../../support/files.ts';
import { dot, photo, projectAt } from '../../support/projects.ts';
import { signAs, visitRead } from '../../support/reads.ts';
import { bundled } from '../../support/unseenCamera.ts';

test('whenever a label in force changes, a result that read its kind is out of date; other work leaves it current', async () => {
  using folder = scratch({ 'in/a.png': await photo(1), 'in/b.png': await photo(2) });
  using worker = new WorkerProcess();
  using project = projectAt(folder.path('p'), worker);
  await project.import(folder.path('in'));
  const { db } = project;
  const ids = [1, 2];
  const visitOf = (id: number) => getVisit(db, visitIdOf(db, id));
  const inForce = {
    grades: () => ids.map((id) => decidedGrade(db, id).inForce?.verdict),
    diseases: () => ids.map((id) => decidedDiseases(db, id).inForce?.present),
    annotations: project.truths,
  };
  const steps = fc.record({
    action: fc.constantFrom('grade', 'import', 'draw', 'sign', 'take back', 'other eye'),
    id: fc.constantFrom(...ids),
    grade: fc.constantFrom(...GRADES),
  });
  fc.assert(
    fc.property(steps, ({ action, id, grade }) => {
      const before = Object.entries(inForce).map(([kind, labels]) => ({
        kind,
        labels,
        was: JSON.stringify(labels()),
        provenance: provenanceNow(db, bundled, [kind as LabelKind]),
      }));
      if (action === 'grade')
        addRead(db, id, {
          grader: 'A',
          stage: 'first',
          verdict: grade,
          edemaRisk: null,
          modelVisible: false,
        });
      if (action === 'import') addFacts(db, id, { amd: grade > 2 });
      if (action === 'draw') project.draw(id, 'A', 'MA', dot(grade));
      if (action === 'other eye') setEye(db, id, 'left');
      if (action === 'take back' && retractable(visitOf(id), 'A')) takeBack(db, visitOf(id).id, 'A');
      if (action === 'sign') {
        setEye(db, id, 'right');
        signAs(db, visitOf(id), visitRead({ typedGrade: grade }, { view: 'missing' }), 'A');
      }
      for (const { kind, labels, was, provenance } of before) {
        const changes = changesSince(db, bundled)(provenance);
        if (JSON.stringify(labels()) !== was) expect(changes).toEqual(['labels']);
        if ((action === 'draw') !== (kind === 'annotations')) expect(changes).toEqual([]);
      }
    }),
  );
});
