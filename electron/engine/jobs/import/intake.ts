import type { PhotoIndex } from '../../formats/datasets/photoIndex.ts';
import type { FoundFile } from '../../formats/folders.ts';
import type { RefusedFile } from '../../project/photos.ts';
import type { JobContext } from '../job.ts';

export interface ImportSummary {
  /** Photos that are new, and photos that the project already had. */
  added: number;
  known: number;
  /** Mask layers, and table rows, that brought something new. */
  layers: number;
  labels: number;
  /** Photos that came with their analysis, from a shard. */
  results: number;
  /** Layers from a work package that were kept beside a different one of the same name. */
  forked: number;
  refused: RefusedFile[];
}

/** What the parts of one import share. */
export interface Intake extends JobContext {
  index: PhotoIndex;
  /** The photos that files of this import have turned out to be. */
  claimed: Set<number>;
  summary: ImportSummary;
  /** Lists a file, or a line of one, with the cause. */
  refuse: (file: FoundFile, reason: string, line?: number) => void;
}
