import { Problem } from '../../problem.ts';
import { withoutExtension } from '../results.ts';
import { partsOf, placeOf, type Place } from './place.ts';

export interface Indexed extends Place {
  /** Null for a file that could not be imported. It must still attract its own masks, or a namesake would. */
  id: number | null;
  /** On disk for a photo of this import; its name in the project otherwise. */
  path: string;
  fresh: boolean;
}

function sharedStart(a: string[], b: string[]): number {
  const differs = a.findIndex((part, i) => part !== b[i]);
  return differs < 0 ? a.length : differs;
}

/** Finds the one photo that a mask or a table's row means, or says why it cannot. */
export class PhotoIndex {
  readonly #byName = new Map<string, Indexed[]>();

  add(photo: Indexed): void {
    const file = partsOf(photo.path).at(-1) ?? '';
    for (const name of new Set([file, withoutExtension(file)]))
      this.#byName.set(name, [...(this.#byName.get(name) ?? []), photo]);
  }

  /** `names` may have folders and an extension. `from` is the path of the file that names the photo. */
  find(names: readonly string[], from: string): number | Problem {
    const place = placeOf(from);
    const fits = (photo: Indexed): boolean =>
      (['collection', 'split'] as const).every(
        (key) => !place[key] || !photo[key] || place[key] === photo[key],
      );
    const named = (name: string): Indexed[] => {
      const file = partsOf(name).at(-1) ?? '';
      // A photo that was converted to another format keeps its stem.
      return (
        this.#byName.get(file) ?? this.#byName.get(file.replace(/\.(jpe?g|png|tiff?|webp|bmp)$/, '')) ?? []
      );
    };
    const folders = (path: string): string[] => partsOf(path).slice(0, -1);
    const [wanted, here] = [
      folders(names[0])
        .filter((part) => part !== '.')
        .reverse(),
      folders(from),
    ];
    const preferences: ((photo: Indexed) => number)[] = [
      ({ fresh }) => Number(fresh),
      ({ path }) => sharedStart(wanted, folders(path).reverse()),
      ({ path }) => sharedStart(here, folders(path)),
      // masks/clinic-a/1_MA.png belongs to photos/clinic-a/1.jpg.
      ({ path }) => folders(path).filter((folder) => here.includes(folder)).length,
    ];
    const best = preferences.reduce((photos, score) => {
      const top = Math.max(...photos.map(score));
      return photos.filter((photo) => score(photo) === top);
    }, names.flatMap(named).filter(fits));

    const ids = [...new Set(best.map(({ id }) => id))];
    if (ids.length === 0) return new Problem(`No photo is named ${names[0]}.`);
    if (ids.length > 1)
      return new Problem(`${ids.length} photos are named ${names[0]}, and nothing says which is meant.`);
    return ids[0] ?? new Problem(`The photo ${names[0]} could not be imported.`);
  }
}
