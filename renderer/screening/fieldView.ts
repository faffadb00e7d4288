// How a visit's photos are shown.

export type Aids = Record<'lesions' | 'grid' | 'ruler' | 'landmarks' | 'enlarged' | 'previous', boolean>;

/** Fields of one eye that are on screen together. */
export const FIELDS_PER_EYE = 2;
