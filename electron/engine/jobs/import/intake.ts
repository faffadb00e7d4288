import type { Database } from 'better-sqlite3';
import type { LayerTable } from '../../../../shared/layers.ts';
import { PhotoIndex } from '../../formats/datasets/photoIndex.ts';
import type { FoundFile } from '../../formats/folders.ts';
import { allPhotos, type RefusedFile } from '../../project/photos.ts';
import type { JobContext } from '../job.ts';
import type { TableReport } from './labels.ts';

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
  /** Grades from work packages that the project lacked. */
  grades: number;
  /** Patients who now have a second booking that lacks photos. */
  rebooked: number;
  /** Files and rows that could not be used. `refused` sums up the rows of a table that share a cause. */
  unusable: number;
  refused: RefusedFile[];
  tables: TableReport[];
}

/** What the parts of one import share. */
export interface Intake extends JobContext {
  index: PhotoIndex;
  table: LayerTable;
  /** Whose work the masks are. Without one they are a data set's ground truth. */
  annotator?: string;
  /** The ids of the photos that this import's files have already been matched to. */
  claimed: Set<number>;
  summary: ImportSummary;
  /** Lists a file, or a part of one such as a line, with the cause. */
  refuse: (file: FoundFile, reason: string, part?: string) => void;
}

export function projectIndex(db: Database): PhotoIndex {
  const index = new PhotoIndex();
  for (const photo of allPhotos(db)) index.add({ ...photo, path: photo.name, fresh: false });
  return index;
}
