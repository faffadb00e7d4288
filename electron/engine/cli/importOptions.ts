// The options of `import` that say how to read tables and masks.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { COLUMN_KEYS, type ColumnNames } from '../../../shared/columns.ts';
import { GRADES } from '../../../shared/grading.ts';
import {
  DATE_ORDERS,
  ENCODING_KEYS,
  SCALE_KEYS,
  type Encoding,
  type TableChoices,
} from '../../../shared/tables.ts';
import { personName } from '../api/inputs.ts';
import { encodingNamed } from '../formats/text.ts';

export interface ReadingFlags extends Pick<
  TableChoices,
  'encoding' | 'sheet' | 'scale' | 'dates' | 'ignore'
> {
  column?: ColumnNames;
  grade?: TableChoices['grades'];
  maskValues?: string[];
  annotator?: string;
}

function addColumn(pair: string, all?: ColumnNames): ColumnNames {
  const column = COLUMN_KEYS.find((key) => pair.startsWith(`${key}=`));
  if (!column) throw new InvalidArgumentError(`Start with one of ${COLUMN_KEYS.join('=, ')}=`);
  return { ...all, [column]: pair.slice(column.length + 1) };
}

function addGrade(pair: string, all?: TableChoices['grades']): TableChoices['grades'] {
  const verdict = [...GRADES, 'ungradable' as const].find((each) => pair.endsWith(`=${each}`));
  if (verdict === undefined) throw new InvalidArgumentError('End with =0, =1, =2, =3, =4 or =ungradable.');
  return { ...all, [pair.slice(0, pair.lastIndexOf('='))]: verdict };
}

function parseEncoding(name: string): Encoding {
  const encoding = encodingNamed(name);
  if (!encoding)
    throw new InvalidArgumentError(
      `Unicode needs no option. For other text, use one of ${ENCODING_KEYS.join(', ')}.`,
    );
  return encoding;
}

/** Read only once the project's own layers are known. */
const addMaskValues = (pairs: string, all: string[] = []): string[] => [...all, pairs];

function parseName(name: string): string {
  const { data, error } = personName.safeParse(name);
  if (error) throw new InvalidArgumentError(error.issues[0].message);
  return data;
}

export function withReadingOptions(command: Command): Command {
  return command
    .option('--column <column=header>', "a table's own header for a column (repeatable)", addColumn)
    .option('--ignore <header>', 'do not use this column (repeatable)', (header: string, all?: string[]) => [
      ...(all ?? []),
      header,
    ])
    .option(
      '--encoding <name>',
      "of tables that are not Unicode; this computer's code page by default",
      parseEncoding,
    )
    .option('--sheet <name>', 'the sheet to read, where a workbook has several tables')
    .addOption(new Option('--dates <order>', 'how to read 03/04/2026').choices(DATE_ORDERS))
    .addOption(new Option('--scale <scale>', "of the tables' grades; icdr by default").choices(SCALE_KEYS))
    .option('--grade <value=grade>', "the ICDR grade that a table's own counts as (repeatable)", addGrade)
    .option('--mask-values <pairs>', 'the layer for each value of a mask, as in 1=MA,2=HE', addMaskValues)
    .option('--annotator <name>', "the masks are this person's approved work", parseName);
}
