import type { InjectionKey } from 'vue';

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
  'Models',
  'Methods',
] as const;

export type Screen = (typeof SCREENS)[number];

/** Shows a photo on the Photos screen. */
export const OPEN_PHOTO: InjectionKey<(id: number) => void> = Symbol();
