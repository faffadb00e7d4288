/** Fields of one eye that are on screen together. */
export const FIELDS_PER_EYE = 2;
