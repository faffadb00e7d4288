/** These name the folders of stored models. `grader` is the grading network; everywhere else, a grader is a person. */
export const BUNDLED_NETWORKS = ['field', 'disc', 'vessels', 'lesions', 'grader', 'encoder'] as const;
export const NETWORKS = [...BUNDLED_NETWORKS, 'layers'] as const;
/** Small models that read the networks' features. */
export const HEADS = ['grade', 'diseases'] as const;
export const TASKS = [...NETWORKS, ...HEADS] as const;
/** A set has an encoder if its heads read one, and `layers` once it has learnt a project's own. */
export const OPTIONAL_TASKS = ['encoder', 'layers'] as const;

export type NetworkTask = (typeof NETWORKS)[number];
export type HeadTask = (typeof HEADS)[number];
export type Task = (typeof TASKS)[number];
type OptionalTask = (typeof OPTIONAL_TASKS)[number];

/** A value for each task that a model set has a model for. */
export type ByTask<T, Among extends Task = Task> = Record<Exclude<Among, OptionalTask>, T> &
  Partial<Record<Extract<Among, OptionalTask>, T>>;

/** In the order of TASKS. */
export function entriesByTask<T>(things: Partial<Record<Task, T>>): [Task, T][] {
  return TASKS.flatMap((task): [Task, T][] => (things[task] === undefined ? [] : [[task, things[task]]]));
}

export function mapByTask<T, U>(things: ByTask<T>, make: (thing: T, task: Task) => U): ByTask<U> {
  return Object.fromEntries(
    entriesByTask(things).map(([task, thing]) => [task, make(thing, task)]),
  ) as ByTask<U>;
}

export const TASK_NAMES: Record<Task, string> = {
  field: 'Field, quality, eye and fovea',
  disc: 'Optic disc',
  vessels: 'Vessels',
  lesions: 'Lesions',
  grader: 'Features for grading',
  encoder: 'Features for grading, from a transformer',
  layers: "The project's own layers",
  grade: 'Grade and edema risk',
  diseases: 'Other diseases',
};
