// What a score, a study or a spreading of labels came from, and whether that has changed since.

export const LABEL_KINDS = ['grades', 'diseases', 'annotations', 'eyes'] as const;
export type LabelKind = (typeof LABEL_KINDS)[number];

export interface Provenance {
  madeAt: string;
  /** Null if no model had a part in it. `version` is null for models that are not one of the project's versions. */
  models: { model: string; version: number | null } | null;
  /** For each kind of label that it read, a digest that changes whenever one of them does. */
  labels: Partial<Record<LabelKind, string>>;
}

/** `unrecorded` is for a result that was stored with no provenance. */
export type Change = 'labels' | 'models' | 'unrecorded';

export const CHANGE_TEXTS: Record<Change, string> = {
  labels: 'Labels have been added or changed since.',
  models: 'Other models are in use now.',
  unrecorded: 'It does not record which labels and models it came from.',
};

export function describeModels({ version }: NonNullable<Provenance['models']>): string {
  return version === null ? 'the bundled models' : `version ${version}`;
}
