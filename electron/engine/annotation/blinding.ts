// A study can hide the model's work, and other people's, from those who draw it.
import type { Database } from 'better-sqlite3';
import type { Person } from '../../../shared/accounts.ts';
import type { Blindness, StudyDesign } from '../../../shared/annotation/study.ts';
import type { ExportChoices } from '../../../shared/exports.ts';
import { samePerson } from '../../../shared/people.ts';
import { Problem } from '../problem.ts';
import { assigneesOf, hasAssignment, hasOthersLayers } from '../project/assignments.ts';
import { photoOfPrediction } from '../project/predictions.ts';
import { designOf } from '../project/studyDesign.ts';

/** It holds on the photos that someone is assigned, and for an annotator's account on every photo, since any may be assigned later. */
export function blindness(
  design: StudyDesign,
  assignees: readonly string[],
  { name, role }: Person,
): Blindness {
  const applies = role === 'annotator' || assignees.some((each) => samePerson(each, name));
  return { model: applies && design.blindToModel, others: applies && design.blindToOthers };
}

export const blindnessOn = (db: Database, photoId: number, person: Person): Blindness =>
  blindness(designOf(db), assigneesOf(db, photoId), person);

export const blindnessAnywhere = (db: Database, person: Person): Blindness =>
  blindness(
    designOf(db),
    person.name !== null && hasAssignment(db, person.name) ? [person.name] : [],
    person,
  );

export const isOwnLayer = (
  { role, annotator }: { role: string; annotator: string },
  name: string | null,
): boolean => role === 'annotator' && samePerson(annotator, name);

export function refuseBlindToModel(db: Database, predictionId: number, person: Person): void {
  const photoId = photoOfPrediction(db, predictionId);
  if (photoId !== undefined && blindnessOn(db, photoId, person).model)
    throw new Problem("You draw this photo in a blind study, so the model's marks are hidden from you.");
}

/** An annotator who works from a package must still be able to send their own work back. */
export function refuseBlindExport(db: Database, { format, annotator }: ExportChoices, person: Person): void {
  const { model, others } = blindnessAnywhere(db, person);
  const holdsMasks =
    ['idrid', 'coco', 'overlays', 'annotators', 'package'].includes(format) && annotator === undefined;
  const reveals =
    format === 'measurements'
      ? model || others
      : holdsMasks && others && hasOthersLayers(db, person.name ?? '');
  if (reveals)
    throw new Problem(
      'You draw in this study, which is blind, and this export would show what is hidden from you.',
    );
}
