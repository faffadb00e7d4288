// A folder of de-identified photos gets passed on whole, so nothing that can name a patient may share it.
import { existsSync, readdirSync } from 'node:fs';
import { Problem } from '../../problem.ts';

export const sheetName = (number: number): string => `contact-sheet-${number}.jpg`;

/** Every export that is not de-identified has a list of names. */
const identifies = (name: string): boolean => name === sheetName(1) || /^[a-z]+-names\.csv$/.test(name);

export function refuseMixing(out: string, deidentified: boolean): void {
  const names = existsSync(out) ? readdirSync(out) : [];
  if (deidentified && names.some(identifies))
    throw new Problem(
      `${out} holds an export or contact sheets that may name patients. Export to another folder.`,
    );
  if (!deidentified && names.includes('deidentified.csv'))
    throw new Problem(
      `${out} holds a de-identified export, and this may name patients. Write it to another folder.`,
    );
}
