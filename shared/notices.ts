export interface Notice {
  tone: 'info' | 'result' | 'problem';
  text: string;
  /** The folder or screen where the result can be found. */
  made?: { folder: string } | { screen: 'retraining' | 'methods' | 'study' };
}
