/** Case and spacing do not make another person: "dr lee" must not second-read what "Dr Lee" signed. */
export const personKey = (name: string): string =>
  name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();

export const samePerson = (a: string, b: string | null): boolean =>
  b !== null && personKey(a) === personKey(b);

/** Recorded as the author of imported labels, whose real authors the files do not name. */
export const IMPORTED = 'Imported';
