/** What a project is for. It decides where the project starts and what its home page puts first, and forbids nothing. */
export const PURPOSES = ['screening', 'annotation', 'models'] as const;
export type Purpose = (typeof PURPOSES)[number];
