// Random sequences of work by three people, on the real engine and SQLite. REDFREE_STEPS sets how many steps.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { GRADES } from '../../../shared/grading.ts';
import { ACTIONS, type Choice } from './actions.ts';
import { expectInvariants, situationsIn } from './invariants.ts';
import { makeWorld, PEOPLE, type World } from './world.ts';

const STEPS = Number(process.env.REDFREE_STEPS ?? 400);

const HARD_SITUATIONS = [
  'visit first with a referral',
  'visit second',
  'visit arbitration with a referral',
  'visit signed',
  'erased note',
  ...['final', 'inProgress', 'disputed', 'outOfDate'].flatMap((state) => [`grade ${state}`, `mask ${state}`]),
];

type Action = keyof typeof ACTIONS;
/** Every other action has a weight of 1. */
const WEIGHTS: Partial<Record<Action, number>> = {
  sign: 7,
  move: 3,
  importVisit: 3,
  approve: 3,
  takeBack: 3,
  grade: 2,
  amend: 2,
};

const FOR_THE_ADMINISTRATOR: Action[] = ['erase', 'cancel'];

const choice = fc.record({
  person: fc.constantFrom(...PEOPLE, PEOPLE[0].toUpperCase()),
  n: fc.nat(59),
  m: fc.nat(69),
  grade: fc.constantFrom(...GRADES),
});

function command(
  action: Action,
  chosen: Choice,
): fc.AsyncCommand<{ steps: number; reached: Set<string> }, World> {
  return {
    check: () => true,
    async run(tally, world) {
      for (const side of [world.clinic, world.colleague]) await side.actAs(chosen.person);
      if (world.accounts && FOR_THE_ADMINISTRATOR.includes(action)) await world.clinic.actAs(PEOPLE[0]);
      await ACTIONS[action](world, chosen);
      await expectInvariants(world);
      for (const situation of await situationsIn(world)) tally.reached.add(situation);
      tally.steps++;
    },
    toString: () => `${action} ${JSON.stringify(chosen)}`,
  };
}

test.for([false, true])(
  'whatever people do, no referral, erasure, blind read or saved work goes astray (accounts: %s)',
  { timeout: 1000 * STEPS + 300_000 },
  async (accounts) => {
    using worker = new WorkerProcess();
    const commands = (Object.keys(ACTIONS) as Action[]).flatMap((action) =>
      Array.from({ length: WEIGHTS[action] ?? 1 }, () =>
        fc.noBias(choice).map((chosen) => command(action, chosen)),
      ),
    );
    const tally = { steps: 0, reached: new Set<string>() };
    const property = fc.asyncProperty(
      fc.commands(commands, { maxCommands: 200, size: 'max' }),
      fc.nat(3),
      async (sequence, policy) => {
        using world = makeWorld(worker, accounts);
        await world.clinic.actAs(PEOPLE[0]);
        await world.clinic.api.screening.setPolicy({
          secondRead: policy > 0,
          normalsPercent: policy === 1 ? 100 : 0,
        });
        await fc.asyncModelRun(() => ({ model: tally, real: world }), sequence);
      },
    );
    // Sequences differ in length, so they are run one at a time until there have been enough steps.
    const { seed = 0 } = fc.readConfigureGlobal();
    for (let run = 0; tally.steps < STEPS; run++)
      await fc.assert(property, {
        numRuns: 1,
        seed: seed + run,
        plugins: [fc.unbiased()],
        endOnFailure: STEPS > 1000,
      });
    expect([...tally.reached]).toEqual(expect.arrayContaining(HARD_SITUATIONS));
  },
);
