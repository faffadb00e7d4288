export const VISIT_FILTERS = [
  'All',
  'Mine to read',
  'Unread',
  'Second read',
  'Arbitration',
  'Signed',
  'Referred',
  'Flagged',
] as const;
export const VISIT_SORTS = ['By risk', 'By patient', 'By date'] as const;

export interface VisitQuery {
  filter: (typeof VISIT_FILTERS)[number];
  sort: (typeof VISIT_SORTS)[number];
  search: string;
}

/** The most rows that one request may ask for in full. */
export const MOST_ROWS = 1000;
export const LONGEST_SEARCH = 200;
