// Matches tables' rows to their photos and stores them. The import and its preview both go through here.
import type { Database } from 'better-sqlite3';
import { isDeepStrictEqual } from 'node:util';
import { FACTS } from '../../../../shared/columns.ts';
import type { PhotoIndex } from '../../formats/datasets/photoIndex.ts';
import { partsOf } from '../../formats/datasets/place.ts';
import type { FoundFile } from '../../formats/folders.ts';
import type { Labels } from '../../formats/labelRow.ts';
import type { LabelRow } from '../../formats/labels.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { LANDMARKS } from '../../project/landmarks.ts';
import { addBooking } from '../../project/bookings.ts';
import { applyLabels } from './applyLabels.ts';
import { LeftOut } from './leftOut.ts';

interface Claim {
  file: FoundFile;
  line: number;
  /** The folder that the row gives for its photo. */
  folder: string | undefined;
  labels: Labels;
  leftOut: LeftOut;
}

/** Everything that two rows could disagree about. */
const ASPECTS: ((claim: Claim) => unknown)[] = [
  ...(['grade', 'split', 'patient', 'date', 'eye', ...LANDMARKS] as const).map(
    (key) =>
      ({ labels }: Claim) =>
        labels[key],
  ),
  ...FACTS.map(
    (fact) =>
      ({ labels }: Claim) =>
        labels.facts?.[fact],
  ),
];

/** For each aspect in dispute, two claims that differ in it. Any claim about it differs from one of them. */
function disputes(claims: Claim[]): { aspect: (claim: Claim) => unknown; sides: Claim[] }[] {
  return ASPECTS.flatMap((aspect) => {
    const stating = claims.filter((claim) => aspect(claim) !== undefined);
    const other = stating.find((claim) => !isDeepStrictEqual(aspect(claim), aspect(stating[0])));
    return other ? [{ aspect, sides: [stating[0], other] }] : [];
  });
}

/** All of an import's tables together, so that two which disagree about a photo are both left out. */
export class TableRows {
  /** The number of rows that added something new to the project. */
  learnt = 0;
  readonly #db: Database;
  readonly #index: PhotoIndex;
  readonly #byPhoto = new Map<number, Claim[]>();

  constructor(db: Database, index: PhotoIndex) {
    this.#db = db;
    this.#index = index;
  }

  /** Stores bookings, and keeps the rows about photos for `settle`, which may leave out more. */
  add(file: FoundFile, rows: readonly LabelRow[]): LeftOut {
    const leftOut = new LeftOut();
    const found = new Map<string, number | string>();
    const find = (photo: string): number | string => {
      const id = found.get(photo) ?? this.#index.find([photo], file.path);
      const answer = id instanceof Problem ? id.message : id;
      found.set(photo, answer);
      return answer;
    };
    for (const row of rows) {
      if ('problem' in row) {
        leftOut.add(row.line, row.problem);
        continue;
      }
      const { line, photo, labels } = row;
      const id = photo === null ? null : find(photo);
      if (typeof id === 'string') leftOut.add(line, id);
      else if (id === null) this.#try({ line, leftOut }, () => this.#book(labels));
      else {
        const claims = this.#byPhoto.get(id) ?? [];
        claims.push({
          file,
          line,
          labels,
          leftOut,
          folder: partsOf(photo ?? '')
            .slice(0, -1)
            .findLast((part) => part !== '.'),
        });
        this.#byPhoto.set(id, claims);
      }
    }
    return leftOut;
  }

  /** A photo that is not in the project yet, as in a preview, has a negative id. Its rows are only checked. */
  settle(): void {
    for (const [id, claims] of this.#byPhoto) {
      const disputed = claims.length > 1 ? disputes(claims) : [];
      const folders = new Map(
        [...Map.groupBy(claims, ({ file }) => file)].map(([file, same]) => [
          file,
          new Set(same.flatMap(({ folder }) => folder ?? [])),
        ]),
      );
      const applied = new Set<string>();
      for (const claim of claims)
        this.#try(claim, () => {
          if ((folders.get(claim.file)?.size ?? 0) > 1)
            throw new Problem(
              "The table has this photo's name in several folders, and nothing says which one the project's photo came from.",
            );
          for (const { aspect, sides } of disputed) {
            const rival = sides.find((side) => !isDeepStrictEqual(aspect(side), aspect(claim)));
            if (rival && aspect(claim) !== undefined)
              throw new Problem(
                `Line ${rival.line} of ${rival.file.name} says otherwise about the same photo.`,
              );
          }
          const said = JSON.stringify(claim.labels);
          if (id < 0 || applied.has(said)) return false;
          const learnt = applyLabels(this.#db, id, claim.labels);
          applied.add(said);
          return learnt;
        });
    }
  }

  #book({ patient, date, time }: Labels): boolean {
    return (
      patient !== undefined && addBooking(this.#db, { ...patient, date: date ?? null, time: time ?? null })
    );
  }

  #try({ line, leftOut }: Pick<Claim, 'line' | 'leftOut'>, store: () => boolean): void {
    try {
      if (store()) this.learnt++;
    } catch (error) {
      leftOut.add(line, keepProblem(error).message);
    }
  }
}
