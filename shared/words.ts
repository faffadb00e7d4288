/** "1 photo", "2,400 photos". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

/** A photo's name without the folders that it came through. */
export const fileName = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** The codes of a table that gives each one's wording. */
export const codesOf = <Code extends string>(names: Partial<Record<Code, unknown>>): Code[] =>
  Object.keys(names) as Code[];
