const LISTED_OF_A_KIND = 10;
const MOST_KINDS = 20;

/** A cause without the names, values and numbers in it. */
const kindOf = (reason: string): string =>
  reason.replace(/".*"|(?<=named |^The photo (?!is )|^Patient ).*|\S*\d\S*/g, '');

/** A table's rows that were not used. The first few of each cause are kept, and the others counted. */
export class LeftOut {
  count = 0;
  readonly #kinds = new Map<string, { rows: { line: number; reason: string }[]; more: number }>();

  add(line: number, reason: string): void {
    this.count++;
    const own = kindOf(reason);
    const key = this.#kinds.has(own) || this.#kinds.size < MOST_KINDS ? own : 'other';
    const kind = this.#kinds.get(key) ?? { rows: [], more: 0 };
    this.#kinds.set(key, kind);
    if (kind.rows.length < LISTED_OF_A_KIND) kind.rows.push({ line, reason });
    else kind.more++;
  }

  /** Whether this line is among the kept rows. Any of the table's first few rows that was left out is. */
  lists(line: number): boolean {
    return [...this.#kinds.values()].some(({ rows }) => rows.some((row) => row.line === line));
  }

  /** `where` is "line 7", or "2,990 more like line 7". */
  get entries(): { where: string; reason: string }[] {
    const kinds = [...this.#kinds];
    const listed = kinds.flatMap(([, { rows }]) => rows).sort((a, b) => a.line - b.line);
    const counted = kinds.filter(([, { more }]) => more > 0);
    return [
      ...listed.map(({ line, reason }) => ({ where: `line ${line}`, reason })),
      ...counted.map(([key, { rows, more }]) => ({
        where: `${more.toLocaleString('en')} more ${key === 'other' ? 'rows' : `like line ${rows[0].line}`}`,
        reason: `These rows were left out for ${key === 'other' ? 'other causes' : 'the same kind of cause'}.`,
      })),
    ];
  }
}
