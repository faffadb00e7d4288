// A photo's row in the lists, as one grader may see it.
import type { Database } from 'better-sqlite3';
import type { Person } from '../../../shared/accounts.ts';
import type { LayerHead } from '../../../shared/annotation/layerHead.ts';
import type { Blindness, Comment } from '../../../shared/annotation/study.ts';
import type { Decision } from '../../../shared/decisions/decide.ts';
import { gradeDecision, gradeOpinions, type GradeOpinion } from '../../../shared/decisions/grades.ts';
import type { Findings } from '../../../shared/findings.ts';
import type { Size } from '../../../shared/geometry.ts';
import { samePerson } from '../../../shared/people.ts';
import { stageFor } from '../../../shared/screening/workflow.ts';
import { landmarksIn, type Landmarks } from '../../../shared/screening/fields.ts';
import { blindness, isOwnLayer } from '../annotation/blinding.ts';
import { assigneesOf, commentsOf } from '../project/assignments.ts';
import { layerHeads } from '../project/layers.ts';
import { analysisFailures } from '../project/predictions.ts';
import { policyOf } from '../project/policy.ts';
import { readsOf } from '../project/reads.ts';
import { designOf } from '../project/studyDesign.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { maySeeModel } from './modelVisibility.ts';
import { inVisit } from './photoLabel.ts';

export interface PhotoEntry extends Size, Landmarks {
  id: number;
  name: string;
  /** `findings` is null while the project hides the model's answer from this grader. */
  prediction: { id: number; model: string; findings: Findings | null } | null;
  /** Why the last attempt at analysis failed. */
  failure: string | null;
  grade: Decision<GradeOpinion>;
  /** Every grade that applies to the photo, excluding reads that are not final. */
  opinions: GradeOpinion[];
  layers: LayerHead[];
  /** What a study hides from this person here. */
  blind: Blindness;
  assignees: string[];
  comments: Comment[];
}

/** Each photo's row, for whichever grader asks. A photo that has been erased is left out. */
export function photoRows(db: Database, ids: readonly number[]): ((person: Person) => PhotoEntry)[] {
  const policy = policyOf(db);
  const design = designOf(db);
  return analysisFailures(db, ids).map(({ id, failure }) => {
    const visit = getVisit(db, visitIdOf(db, id));
    const [{ name, width, height, prediction }] = visit.fields.filter((field) => field.id === id);
    const reads = readsOf(db, id);
    const place = inVisit(visit, id);
    const { opinions } = gradeOpinions(reads, place);
    const common = {
      id,
      name,
      width,
      height,
      failure,
      ...landmarksIn(prediction?.findings ?? null),
      grade: gradeDecision(reads, place),
      layers: layerHeads(db, id),
      assignees: assigneesOf(db, id),
      comments: commentsOf(db, id),
    };
    return (person) => {
      const grader = person.name;
      const blind = blindness(design, common.assignees, person);
      // The first reader's own grade of a photo would give their read away.
      const unseen = stageFor(visit.standing, grader) === 'second' ? visit.standing.round : [];
      return {
        ...common,
        blind,
        ...(blind.model && landmarksIn(null)),
        ...(blind.others && {
          grade: gradeDecision(
            reads.filter((read) => samePerson(read.grader, grader)),
            place,
          ),
          layers: common.layers.filter((layer) => isOwnLayer(layer, grader)),
          comments: common.comments.filter(({ to }) => samePerson(to, grader)),
        }),
        prediction: prediction && {
          ...prediction,
          findings: !blind.model && maySeeModel(visit, policy, grader) ? prediction.findings : null,
        },
        opinions: opinions.filter(({ author }) =>
          blind.others ? samePerson(author, grader) : !unseen.some((read) => samePerson(read.grader, author)),
        ),
      };
    };
  });
}

export const entriesOf = (db: Database, ids: readonly number[], person: Person): PhotoEntry[] =>
  photoRows(db, ids).map((entryFor) => entryFor(person));
