/** First a clinic's day, visit by visit; then the work on single photos. */
export const SCREENS = [
  'Intake',
  'Visits',
  'Referrals',
  'Quality',
  'Photos',
  'Annotate',
  'Compare',
  'Scores',
] as const;

export type Screen = (typeof SCREENS)[number];
