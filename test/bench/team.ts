// Twenty graders read a shared project of 100,000 photos during analysis, until the engine is killed (docs/performance.md).
// Usage: node test/bench/team.ts FOLDER [SECONDS] [SECONDS FOR A VISIT]
import { quantile, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { addAccount } from '../../electron/engine/accounts/management.ts';
import { policyOf, savePolicy } from '../../electron/engine/project/policy.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { signaturesOf } from '../../electron/engine/project/signatures.ts';
import { updateListings } from '../../electron/engine/screening/listings.ts';
import { REORDER_MS } from '../../shared/screening/lists.ts';
import { serve } from '../support/cli.ts';
import { largeProject } from '../support/largeProject.ts';
import { visitRead } from '../support/reads.ts';
import { pageAt, PASSWORD, trustCertificateOf } from '../support/team.ts';

const [folder, seconds = '120', perVisit = '5'] = process.argv.slice(2);
const GRADERS = range(20).map((n) => `Grader ${n}`);
const LIST = { filter: 'all', sort: 'risk', search: '', limit: 500 } as const;
const [original, project, home] = ['original', 'shared', 'home'].map((name) => join(folder, name));

if (!existsSync(original)) {
  await largeProject(original, 100_000);
  using open = openProject(original);
  savePolicy(open.db, { ...policyOf(open.db), secondRead: true });
  for (const [n, name] of GRADERS.entries())
    await addAccount(
      open.db,
      { name, role: n < 4 ? 'arbitrator' : 'grader', password: PASSWORD },
      'Benchmark',
    );
  open.db.exec('DELETE FROM observation WHERE photo_id <= 2000');
  updateListings(open.db);
}
rmSync(project, { recursive: true, force: true });
cpSync(original, project, { recursive: true });
const engine = await serve(home, project, '--listen', '127.0.0.1:0');
trustCertificateOf(join(home, '.certificate', 'sharing.pem'));
const { origin } = new URL(engine.url);

const times = new Map<string, number[]>();
const acknowledged: { visitId: number; id: number; grader: string }[] = [];
const refusals: string[] = [];
const stopped = new AbortController();
const random = randomLcg(0.5);
let analysed = 0;

async function timed<T>(what: string, request: Promise<T>) {
  const started = performance.now();
  const answer = await request;
  times.set(what, [...(times.get(what) ?? []), performance.now() - started]);
  return answer;
}

/** Asks for what a page asks for, including the list again after each change that it is told of. */
async function work(grader: string, page: ReturnType<typeof pageAt>) {
  const { api, headers } = page;
  const due = new Set<string>();
  function later(list: string, ask: () => Promise<unknown>) {
    if (due.has(list)) return;
    due.add(list);
    setTimeout(REORDER_MS.shared)
      .then(() => due.delete(list) && timed(list, ask()))
      .catch(() => undefined);
  }
  using _ = await page.listen((event) => {
    if (event.type === 'visit') later('visit list', () => api.screening.visits.query(LIST));
    if (event.type === 'photo') later('photo list', () => api.project.worklist.query(LIST));
    if (event.type === 'jobs') analysed = Math.max(analysed, event.jobs.at(0)?.done ?? 0);
  });
  await setTimeout(1000 * Number(perVisit) * random());
  while (!stopped.signal.aborted) {
    const [visitId] = (await timed('visit list', api.screening.visits.query(LIST))).upNext;
    if ((await timed('reserve', api.screening.reserve.mutate(visitId))).taken) continue;
    const { version, photos, mine } = await timed('visit', api.screening.visit.query(visitId));
    if (!mine) continue;
    await Promise.all(
      photos.map(({ id }) =>
        timed(
          'photo',
          fetch(`${origin}/api/photos/${id}/colour`, { headers }).then((got) => got.bytes()),
        ),
      ),
    );
    const read = visitRead({ typedGrade: random() < 0.3 ? 2 : 0 });
    await setTimeout(1000 * Number(perVisit) * (0.5 + random()));
    await timed(
      'entries',
      api.screening.keepUnsigned.mutate({
        visitId,
        version,
        grader,
        unsigned: { read, fields: '', cleared: {} },
      }),
    );
    const signed = await timed('sign', api.screening.sign.mutate({ visitId, version, read }));
    acknowledged.push({ visitId, grader, id: signed.signatures.at(-1)?.id ?? 0 });
  }
}

const pages = GRADERS.map(() => pageAt(origin));
for (const [n, page] of pages.entries()) await page.signIn(GRADERS[n]);
await pages[0].api.project.analyse.mutate();
const working = pages.map((page, n) =>
  work(GRADERS[n], page).catch((error: unknown) => stopped.signal.aborted || refusals.push(String(error))),
);
await setTimeout(1000 * Number(seconds));
stopped.abort();
await engine.kill();
await Promise.all(working);

using reopened = openProject(project);
const lost = acknowledged.filter(
  ({ visitId, id, grader }) =>
    !signaturesOf(reopened.db, visitId).some((each) => each.id === id && each.grader === grader),
);
const summary = (all: number[]) => ({
  answers: all.length,
  ...Object.fromEntries(
    [0.5, 0.95, 1].map((level) => [`${100 * level}% within`, Math.round(quantile(all, level) ?? 0)]),
  ),
});
console.table(
  Object.fromEntries(
    [...times, ['all', [...times.values()].flat()] as const].map(([what, all]) => [what, summary(all)]),
  ),
);
console.log({ signatures: acknowledged.length, lost: lost.length, analysed, refusals });
