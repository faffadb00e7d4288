import { maxIndex } from 'd3-array';
import { METHODS, type ResearchGrade } from '../../../shared/methods.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Picture } from '../formats/photo.ts';
import { startBackend } from '../networks/backend.ts';
import { loadMethod } from './table.ts';
import type { TrainedMethod } from './trainedMethod.ts';

export interface ResearchClassifier extends Disposable {
  grade: (photo: Picture, eye: Eye | null) => Promise<ResearchGrade>;
}

export async function researchClassifier({
  method: name,
  fitted,
  files,
  settings,
  flagAt,
}: TrainedMethod): Promise<ResearchClassifier> {
  await startBackend();
  const method = await loadMethod(name);
  const classifier = await method.classifier({ fitted: method.fitted.parse(fitted), files }, settings);
  const { classes } = METHODS[name];
  return {
    async grade(photo, eye) {
      const chances = await classifier.chances(photo, eye);
      if (chances.length !== classes.length || chances.some(Number.isNaN))
        throw new Error('The method gave no answer.');
      const isCalled = (label: number): boolean =>
        flagAt ? chances[label] > flagAt[label] : label === maxIndex(chances);
      return { chances, called: classes.filter((_, label) => isCalled(label)) };
    },
    [Symbol.dispose]: () => classifier[Symbol.dispose](),
  };
}
