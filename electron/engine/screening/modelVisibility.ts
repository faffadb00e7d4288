import { samePerson } from '../../../shared/people.ts';
import type { Policy } from '../project/policy.ts';
import type { Visit } from '../project/visits.ts';

/** Under grade-then-reveal, the model's answer is shown once the grader has given theirs. */
export function maySeeModel(visit: Visit, policy: Policy, grader: string | null): boolean {
  return (
    !policy.gradeThenReveal || visit.signatures.some((signature) => samePerson(signature.grader, grader))
  );
}

/** Like `maySeeModel`, but also true if the grader has signed one of the photos in another visit. */
export function hasSeenModel(visit: Visit, policy: Policy, grader: string): boolean {
  return (
    maySeeModel(visit, policy, grader) ||
    visit.fields.some(({ signed }) => signed.some((each) => samePerson(each.grader, grader)))
  );
}
