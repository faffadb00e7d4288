import { DISEASES, type Disease } from './screening/eye.ts';

/** A project's labels and its model disagree on so many photos that single mistakes cannot explain it. */
export interface Contradiction {
  about: 'grade' | Disease;
  /** `reversed`: the higher the label, the less disease the model sees. */
  kind: 'reversed' | 'widespread';
  photos: number;
  differing: number;
}

export function describeContradiction({ about, kind, photos, differing }: Contradiction): string {
  const labels = about === 'grade' ? 'grades' : `labels for “${DISEASES[about]}”`;
  const scale =
    about === 'grade' ? '0 means no retinopathy and 4 proliferative' : '1 means present and 0 absent';
  const count = `${differing} of ${photos} photos`;
  return kind === 'reversed'
    ? `The ${labels} run opposite to the model, and contradict it on ${count}. Check that ${scale}. If the labels are right, the model in use is wrong: roll it back.`
    : `The ${labels} contradict the model on ${count}. Either the model does not suit this camera, or the labels are on another scale or on the wrong photos. Look at some of them before you rely on either.`;
}
