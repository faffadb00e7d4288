import { opinionName } from '../../../shared/screening/wording.ts';
import { openProject } from '../project/project.ts';
import { filterSchema } from '../screening/quality/figures.ts';
import { missedDisease, passedVisitOf, type AuditRow } from '../screening/quality/missedDisease.ts';
import { mapVisits } from '../screening/visitList.ts';
import { report, textTable, type Flags } from './output.ts';

const counts = ({ name, suspected, reread, confirmed }: AuditRow): Record<string, string | number> => ({
  name,
  passed: suspected.of.count,
  suspected: suspected.hits.count,
  reread: reread.count,
  confirmed: confirmed.count,
});

export async function auditCommand(folder: string, flags: Flags): Promise<void> {
  using project = openProject(folder);
  const { db } = project;
  const audit = missedDisease(
    await mapVisits(db, 'all', (visit) => passedVisitOf(db, visit)),
    filterSchema.parse({}),
  );
  if (audit.notAnalysed > 0)
    console.error(
      `${audit.notAnalysed} visits are not analysed, and are left out. Use \`redfree run\` first.`,
    );
  const toReread = audit.toReread.map(({ photo, patient, date, graders, cameras, model, reread }) => ({
    file: photo.name,
    patient,
    date,
    graders,
    cameras,
    modelGrade: model.grade,
    flags: model.serious,
    reread,
  }));
  const table = (title: string, rows: AuditRow[]): string =>
    textTable([
      [title, 'Passed', 'Model refers', 'Read again', 'Missed'],
      ...rows.map((row) => Object.values(counts(row))),
    ]);
  report(
    flags,
    {
      toReread,
      byGrader: audit.byGrader.map(counts),
      byCamera: audit.byCamera.map(counts),
      notAnalysed: audit.notAnalysed,
    },
    [
      table('Grader', audit.byGrader),
      table('Camera', audit.byCamera),
      textTable([
        ['Photo', 'Patient', 'The model', 'Read again'],
        ...audit.toReread.map(({ photo, patient, model, reread }) => [
          photo.name,
          patient,
          opinionName(model),
          reread ?? '',
        ]),
      ]),
    ].join('\n\n'),
  );
}
