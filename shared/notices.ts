export interface Notice {
  tone: 'info' | 'result' | 'problem';
  text: string;
  /** Where to find what it tells of. */
  made?: { folder: string } | { screen: 'retraining' | 'methods' };
}
