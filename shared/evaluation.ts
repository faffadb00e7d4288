/** Scores are never pooled across these, because the last two flatter a model. */
export const GROUPS = ['independent', 'assisted', 'trained_on'] as const;
export type Group = (typeof GROUPS)[number];

export const GROUP_NAMES: Record<Group, string> = {
  independent: 'Independent labels, on photos new to the model',
  assisted: "Labels made with the model's answer in view (flattering)",
  trained_on: 'Photos that the model was trained or tuned on (flattering)',
};

export function figure(value: number | null | undefined, digits = 3): string {
  return value?.toFixed(digits) ?? '–';
}
