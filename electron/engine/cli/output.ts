import { describeProgress, progressMeter } from '../../../shared/progress.ts';
import type { Backend } from '../jobs/chooseBackend.ts';

/** Who the audit trail says did it. */
export const COMMAND_LINE = 'Command line';

export interface Flags {
  json?: boolean;
}

/** A command's one result, on standard output. */
export function report(flags: Flags, value: unknown, text: string): void {
  console.log(flags.json ? JSON.stringify(value) : text);
}

/** Progress goes to standard error, which often ends up in a log: so it has counts, and never a name. */
export function progressLine(verb: string): (done: number, total: number) => void {
  const meter = progressMeter();
  let printedAt = 0;
  return (done, total) => {
    const line = `${verb} ${describeProgress(meter(done, total))}`;
    if (process.stderr.isTTY) process.stderr.write(`\r${line}\x1b[K${done === total ? '\n' : ''}`);
    else if (done === total || Date.now() - printedAt > 10_000) {
      console.error(line);
      printedAt = Date.now();
    }
  };
}

export function stagedProgress(): {
  onStage: (stage: string) => void;
  onProgress: (done: number, total: number) => void;
} {
  let progress = progressLine('Starting:');
  return {
    onStage: (stage) => (progress = progressLine(`${stage}:`)),
    onProgress: (done, total) => progress(done, total),
  };
}

export function warnIfSlow({ backend, reason, tookOver }: Backend): void {
  if (tookOver) console.error(`${reason} Going on with ${backend}.`);
  else if (backend === 'wasm')
    console.error(`Analysing on the slower WASM back end. ${reason} See \`redfree doctor\`.`);
}

/** Lists at most `most` files for each cause, and only counts the rest. */
export function listCauses(files: readonly { name: string; reason: string }[], most = Infinity): string {
  const byCause = [...Map.groupBy(files, ({ reason }) => reason)];
  const listed = new Set(byCause.flatMap(([, same]) => same.slice(0, most)));
  const lines = [
    ...files
      .filter((file) => listed.has(file))
      .map(({ name, reason }) => `${JSON.stringify(name)}: ${reason}`),
    ...byCause
      .filter(([, same]) => same.length > most)
      .map(
        ([reason, same]) =>
          `${(same.length - most).toLocaleString('en')} more, which --json lists: ${reason}`,
      ),
  ];
  return lines.map((line) => `\n  ${line}`).join('');
}

export function textTable(rows: readonly (readonly (string | number)[])[]): string {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => String(row[i]).length)));
  return rows
    .map((row) => `  ${row.map((cell, i) => String(cell).padEnd(widths[i])).join('  ')}`.trimEnd())
    .join('\n');
}

export const OUTDATED =
  'Redfree now comes with better models than those that it was built on. Older models may not flag other serious disease. `redfree refit` retrains it on the new ones.';
