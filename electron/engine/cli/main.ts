import { Argument, Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { constants } from 'node:os';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../problem.ts';
import { analyze } from './analyze.ts';
import { doctor, setup } from './doctor.ts';
import { exportCommand } from './export.ts';
import { importCommand, runCommand } from './projects.ts';
import { serve } from './serve.ts';
import { evaluate } from './evaluate.ts';
import { EXPORT_FORMATS } from '../../../shared/exports.ts';
import { withReadingOptions } from './importOptions.ts';
import { z } from 'zod';
import { ACCOUNT_ROLE_KEYS } from '../../../shared/accounts.ts';
import { VOTE_METHODS } from '../../../shared/annotation/vote.ts';
import { DEFAULT_MINUTES, DEPTHS, MOST_MINUTES, TARGETS } from '../../../shared/training.ts';
import { models, refit, suggest, train } from './models.ts';
import { FILTER_KEYS } from '../../../shared/views.ts';
import { SPREAD_FEATURES } from '../jobs/study/spreadLabels.ts';
import { METHOD_NAMES } from '../../../shared/methods.ts';
import { filter } from './filter.ts';
import { compare, spread } from './methods.ts';
import type { Shard } from '../formats/shards.ts';
import { backup, check } from './upkeep.ts';
import { keepAwake } from '../jobs/keepAwake.ts';
import { auditCommand } from './audit.ts';
import { consensusCommand, layersCommand } from './study.ts';
import { addUser, listUsers, removeUser, setUserPassword } from './users.ts';

// Started through bin/redfree.js, the engine goes when that process does. The channel must not keep it alive.
process.on('disconnect', () => process.exit(1)).channel?.unref();
// Left to themselves, these would end the process before it lets go of its project, or removes what it has unpacked.
// A command that listens for one ends in its own way.
for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.on(
    signal,
    () => process.listenerCount(signal) === 1 && process.exit(128 + constants.signals[signal]),
  );

const program = new Command('redfree')
  .description(`${manifest.description}. Not a certified medical device.`)
  .version(manifest.version)
  .exitOverride();

function numberIn(range: z.ZodType<number>): (text: string) => number {
  return (text) => {
    const { data, error } = range.safeParse(Number(text));
    if (error) throw new InvalidArgumentError(error.issues[0].message);
    return data;
  };
}

function parseShard(text: string): Shard {
  const [number, of] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (!(number >= 1 && number <= of)) throw new InvalidArgumentError('Give it as in 2/8, counted from 1.');
  return { number, of };
}

function parseAddress(text: string): { host: string; port: number } {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(text) ?? [];
  if (!(Number(port) <= 65_535)) throw new InvalidArgumentError('Give it as in 192.168.1.20:8443.');
  return { host, port: Number(port) };
}

function command(usage: string, description: string, parent = program): Command {
  return parent.command(usage).description(description).option('--json', 'print one JSON value');
}

command('analyze <paths...>', 'grade files and folders, with no project')
  .requiredOption('--out <dir>', 'folder for results.csv')
  .option('--masks', 'write a mask for each layer')
  .option('--probabilities', 'write a probability map for each layer')
  .option('--measurements', "write photos.csv and lesions.csv, from the model's masks")
  .addOption(
    new Option('--microns-per-pixel <n>', "the camera's scale")
      .argParser(numberIn(z.number().positive()))
      .implies({ measurements: true }),
  )
  .option('--models <dir>', 'use these models instead of the bundled ones')
  .option('--method <dir>', "add a trained method's research grades, from compare --out")
  .option('--shard <i/n>', 'only the ith of n parts, counted from 1', parseShard)
  .action(analyze);
withReadingOptions(command('import <project> <paths...>', 'add to a project, creating it if needed'))
  .option('--group', 'accept the patients that file and folder names suggest')
  .action(importCommand);
command('run <project>', 'analyse the photos that have no current prediction').action(runCommand);
command('export <project>', 'write reports, letters, grades, a data set, measurements or a work package')
  .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS).makeOptionMandatory())
  .requiredOption('--out <dir>', 'folder to write to')
  .option('--partial', 'also the approved layers of photos that are not fully approved')
  .option('--photos <names...>', 'only these photos; * matches any text')
  .option('--except <names...>', 'not these photos')
  .option('--deidentify', 'for idrid and coco: codes for names, and nothing outside the retina')
  .option('--contact-sheets', 'only draw what a de-identified export would hold')
  .option('--keep-metadata', "leave EXIF and DICOM tags in the photos' files")
  .option('--annotator <name>', "for package: only this person's assignment")
  .action(exportCommand);
command('layers <project>', "list the project's layers, after adding one")
  .option('--add <name>', 'add a layer, creating the project if needed')
  .option('--colour <#rrggbb>', 'its colour')
  .option('--key <key>', 'its key in the editor')
  .action(layersCommand);
command('consensus <project>', "combine the annotators' masks by a vote")
  .addOption(
    new Option('--method <method>', 'how to vote').choices(Object.keys(VOTE_METHODS)).makeOptionMandatory(),
  )
  .option('--approve', 'approve the result, letting the vote decide the disputes too')
  .addOption(
    new Option('--approve-undisputed', 'approve only the layers that have no dispute').conflicts('approve'),
  )
  .action(consensusCommand);
command('evaluate <project>', "score the current models against the project's ground truth")
  .option('--plots <dir>', 'write ROC, precision-recall and calibration plots as SVG')
  .option('--models <dir>', 'score these models instead')
  .action(evaluate);
const minutes = (meaning: string): Option =>
  new Option('--minutes <minutes>', meaning)
    .argParser(numberIn(z.number().positive().max(MOST_MINUTES)))
    .default(DEFAULT_MINUTES);
command('train <project>', "retrain on the project's labels, and adopt the result if it is better")
  .addOption(new Option('--target <target>', 'what to train').choices(TARGETS).makeOptionMandatory())
  .addOption(new Option('--depth <depth>', 'quick by default, for grade and diseases').choices(DEPTHS))
  .addOption(minutes('time for thorough training'))
  .action(train);
command('refit <project>', 'retrain on the bundled models what the project retrained on older ones')
  .addOption(minutes('time for each network that draws masks'))
  .action(refit);
command('models <project>', "list the project's model versions, after any of these steps")
  .option('--import <dir>', 'add an exported folder as a version')
  .option('--adopt <version>', 'use this version; 0 is the bundled one', numberIn(z.int().nonnegative()))
  .option('--roll-back', 'return to the version that was in use before')
  .option('--export <dir>', 'write the version in use as a folder')
  .action(models);
command('audit <project>', 'rank the visits that a person passed and the model would refer').action(
  auditCommand,
);
command('suggest <project>', 'list the labels that are worth checking').action(suggest);
command('compare <project>', "train and test a published method on the project's labels")
  .addOption(new Option('--method <method>', 'which').choices(METHOD_NAMES).makeOptionMandatory())
  .option('--paper', "use the paper's full settings, which can take hours")
  .option('--set <name=number>', 'change one setting (repeatable)', (pair: string, all?: object) => ({
    ...all,
    [pair.split('=')[0]]: numberIn(z.int())(pair.split('=')[1]),
  }))
  .option('--out <dir>', 'also write a table, the confusion matrices, ROC curves and the trained method')
  .action(compare);
command('spread <project>', 'suggest other diseases for unlabelled photos, from the labelled ones')
  .addOption(
    new Option('--features <kind>', 'what makes photos alike').choices(SPREAD_FEATURES).default('network'),
  )
  .action(spread);
command('filter', "write an enhanced view at the photo's size")
  .addArgument(new Argument('<name>').choices(FILTER_KEYS))
  .arguments('<in> <out>')
  .action(filter);
command('backup <project>', 'copy the whole project, as one that opens like any other')
  .requiredOption('--out <dir>', 'an empty folder')
  .action(backup);
command('check <project>', 'verify the database, photos, masks and models').action(check);
command('serve [project]', "print the workstation's address for a browser")
  .option('--allow <dir>', 'let the page use this folder (repeatable)', (dir: string, all?: string[]) => [
    ...(all ?? []),
    dir,
  ])
  .option('--listen <host:port>', 'share the project on the network; it needs accounts', parseAddress)
  .option('--cert <file>', "the clinic's TLS certificate, in PEM; without it, Redfree makes one")
  .option('--key <file>', "that certificate's private key")
  .action(serve);
const user = program.command('user').description("manage a project's accounts");
command('add <project> <name>', 'add an account; its password is read from standard input', user)
  .addOption(new Option('--role <role>', 'what it may do').choices(ACCOUNT_ROLE_KEYS).makeOptionMandatory())
  .action(addUser);
command('password <project> <name>', 'set a password, read from standard input', user).action(
  setUserPassword,
);
command('remove <project> <name>', "remove an account, and keep the person's work", user).action(removeUser);
command('list <project>', 'list the accounts', user).action(listUsers);
command('setup', 'get the native back ends')
  .option('--force', 'get TensorFlow even if it works already, or must be compiled')
  .action(setup);
command('doctor', 'try the back ends, and name the one in use').action(doctor);

try {
  // `serve` returns at once, and keeps the machine awake by itself.
  using _ = keepAwake();
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`redfree: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
