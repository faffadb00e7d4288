import { Problem } from '../../problem.ts';
import { withoutExtension } from '../results.ts';
import { partsOf, placeOf, type Place } from './place.ts';

export interface Indexed extends Place {
  /** Null for a file that could not be imported. It stays indexed, or its masks would match another photo of the same name. */
  id: number | null;
  /** On disk for a photo of this import; its name in the project otherwise. */
  path: string;
  name: string;
  fresh: boolean;
}

interface Entry extends Indexed {
  folders: string[];
  /** The folders that a row must not contradict, from the innermost out. */
  known: string[];
}

const UPLOAD_BATCH = /^[0-9a-f-]{36}$/;

const foldersOf = (path: string): string[] =>
  partsOf(path)
    .slice(0, -1)
    .filter((part) => !/^(\.\.?|[a-z]:)$/.test(part));

function sharedStart(a: string[], b: string[]): number {
  const differs = a.findIndex((part, i) => part !== b[i]);
  return differs < 0 ? a.length : differs;
}

/** Finds the one photo that a mask or a table's row means, or says why it cannot. */
export class PhotoIndex {
  /** By `folder/name`, where `*` is any folder. Every patient's folder may hold an OD.jpg. */
  readonly #byName = new Map<string, Entry[]>();

  add(photo: Indexed): void {
    const file = partsOf(photo.path).at(-1) ?? '';
    const folders = foldersOf(photo.path);
    const named = foldersOf(photo.name).reverse();
    // A name leaves out the folder that was imported, but that folder is known while it is being imported.
    const known = named.length > 0 ? named : folders.slice(-1).filter((folder) => !UPLOAD_BATCH.test(folder));
    const entry = { ...photo, folders, known };
    for (const name of new Set([file, withoutExtension(file)]))
      for (const key of [`*/${name}`, `${known.at(0) ?? ''}/${name}`]) {
        const entries = this.#byName.get(key) ?? [];
        entries.push(entry);
        this.#byName.set(key, entries);
      }
  }

  #named(name: string, folder: string): Entry[] {
    const file = partsOf(name).at(-1) ?? '';
    // A photo that was converted to another format keeps its stem.
    const stem = file.replace(/\.(jpe?g|png|tiff?|webp|bmp|ppm|jp2|dcm)$/, '');
    return this.#byName.get(`${folder}/${file}`) ?? this.#byName.get(`${folder}/${stem}`) ?? [];
  }

  /** `names` may have folders and an extension. `from` is the path of the file that names the photo. */
  find(names: readonly string[], from: string): number | Problem {
    const place = placeOf(from);
    const wanted = foldersOf(names[0]).reverse();
    const here = foldersOf(from);
    const fits = (photo: Entry): boolean =>
      (['collection', 'split'] as const).every(
        (key) => !place[key] || !photo[key] || place[key] === photo[key],
      ) && sharedStart(wanted, photo.known) >= Math.min(wanted.length, photo.known.length);
    const preferences: ((photo: Entry) => number)[] = [
      ({ fresh }) => Number(fresh),
      ({ folders }) => sharedStart(wanted, folders.toReversed()),
      ({ folders }) => sharedStart(here, folders),
      // masks/clinic-a/1_MA.png belongs to photos/clinic-a/1.jpg.
      ({ folders }) => folders.filter((folder) => here.includes(folder)).length,
    ];
    const folders = wanted.length > 0 ? [wanted[0], ''] : ['*'];
    const candidates = names.flatMap((name) => folders.flatMap((folder) => this.#named(name, folder)));
    const best = preferences.reduce((photos, score) => {
      const top = photos.reduce((most, photo) => Math.max(most, score(photo)), 0);
      return photos.filter((photo) => score(photo) === top);
    }, candidates.filter(fits));

    const ids = [...new Set(best.map(({ id }) => id))];
    if (ids.length > 1)
      return new Problem(`${ids.length} photos are named ${names[0]}, and nothing says which is meant.`);
    if (ids.length === 1) return ids[0] ?? new Problem(`The photo ${names[0]} could not be imported.`);
    const namesake = wanted.length > 0 ? this.#named(names[0], '*').at(0) : undefined;
    if (!namesake) return new Problem(`No photo is named ${names[0]}.`);
    const other = [...namesake.known.toReversed(), namesake.name.split('/').at(-1)].join('/');
    return new Problem(`No photo is named ${names[0]}. There is a ${other}, but that is in another folder.`);
  }
}
