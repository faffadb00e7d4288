// What the lists of visits and photos can be filtered and sorted by: each code, with its name on screen.

export const VISIT_FILTERS = {
  all: 'All visits',
  mine: 'Waiting for me',
  first: 'Unread',
  second: 'Second read',
  arbitration: 'Arbitration',
  signed: 'Signed',
  referred: 'Referred',
  flagged: 'With a warning',
};
export const VISIT_SORTS = { risk: 'By risk', patient: 'By patient', date: 'By date' };

export interface VisitQuery {
  filter: keyof typeof VISIT_FILTERS;
  sort: keyof typeof VISIT_SORTS;
  search: string;
}

export const PHOTO_FILTERS = {
  all: 'All photos',
  assigned: 'Mine to draw',
  ungraded: 'Not graded',
  graded: 'Graded',
  withoutMasks: 'No masks',
  withMasks: 'With masks',
  referable: 'Model refers',
  ungradable: 'Poor view',
};
/** These give the model's answer away, so a project that hides it does not offer them. */
export const FILTERS_BY_MODEL: readonly PhotoQuery['filter'][] = ['referable', 'ungradable'];
export const PHOTO_SORTS = { risk: 'By risk', name: 'By name', newest: 'Newest' };

export interface PhotoQuery {
  filter: keyof typeof PHOTO_FILTERS;
  sort: keyof typeof PHOTO_SORTS;
  search: string;
}

/** The most rows that one request may ask for in full. */
export const MOST_ROWS = 1000;
/** The most visits that a figure of the Quality screen opens. */
export const MOST_CASES = 200;
export const LONGEST_SEARCH = 200;
/** How many of the next visits or photos to read come with a list. Enough that one is left after a few quick signatures. */
export const UP_NEXT = 5;
/** Results arrive faster than an order needs to follow them. In a shared project, every window asks after every change. */
export const REORDER_MS = { alone: 150, shared: 1000 };
