// Format 1 stored sentences where format 2 stores codes. They are repeated here, so that rewording a cause cannot break this.
import type { Database } from 'better-sqlite3';
import { appendOnly } from './triggers.ts';

const CODES = {
  'Nothing in the picture stands out as a field of view.': 'noField',
  'The picture does not show a retina.': 'notRetina',
  'The photo has one colour channel, and the models grade only colour photos.': 'monochrome',
  'The retina is under 400 pixels across, too few to show small lesions.': 'tooSmall',
  'The view is too blurred, dark, washed out or covered.': 'unclear',
  'Much of the field is covered or in shadow.': 'partial',
  'Neither the disc nor the fovea can be seen.': 'noLandmark',
  'Too few vessels can be seen to rule out small lesions.': 'fewVessels',
  'The photo is too blurred to rule out small lesions.': 'blurred',
  'Haemorrhages or exudates are marked, but the grade is below moderate.': 'lesionsButMild',
  'Microaneurysms are marked, but the grade is 0.': 'dotsButNone',
  'The edema risk means hard exudates, but the grade is below moderate.': 'edemaButMild',
  'The edema risk means hard exudates, but none is marked.': 'edemaButNoExudate',
  'Hard exudates are marked, but the edema risk is 0.': 'exudatesButNoEdema',
  'The grade means lesions, but none is marked.': 'gradeButNoLesion',
};

export function storeCodes(db: Database): void {
  for (const [table, column] of [
    ['prediction', 'findings'],
    ['observation', 'seen'],
  ])
    for (const [sentence, code] of Object.entries(CODES))
      db.prepare(
        `UPDATE ${table} SET ${column} = replace(${column}, :sentence, :code) WHERE instr(${column}, :sentence)`,
      ).run({ sentence, code });
  db.exec(`
    DROP TRIGGER audit_is_append_only;
    UPDATE audit SET action = json_object('code', 'worded', 'text', action);
    ${appendOnly('audit')}`);
}
