import { createTRPCClient, httpBatchStreamLink, httpLink, splitLink } from '@trpc/client';
import { randomUUID, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setDefaultCACertificates } from 'node:tls';
import type { EngineEvent } from '../../electron/engine/api/events.ts';
import type { AppRouter } from '../../electron/engine/api/router.ts';
import type { AccountRole } from '../../shared/accounts.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { clinic } from './clinic.ts';
import { until } from './engine.ts';

export const PASSWORD = 'a long password';
export const TEAM = {
  Ada: 'admin',
  Arb: 'arbitrator',
  Gil: 'grader',
  Gwen: 'grader',
  Ann: 'annotator',
} as const satisfies Record<string, AccountRole>;

/** A page that is not signed in yet. `admission` are the headers of a page at the engine's own machine. */
export function pageAt(origin: string, admission: Record<string, string> = {}) {
  const own = { ...admission, 'x-window': randomUUID(), 'x-session': '', 'x-project': '' };
  const options = { url: `${origin}/api`, headers: () => own };
  const api = createTRPCClient<AppRouter>({
    links: [
      splitLink({
        condition: ({ path }) => path === 'events',
        true: httpBatchStreamLink(options),
        false: httpLink({ ...options, methodOverride: 'POST' }),
      }),
    ],
  });
  async function takeUp(key: string) {
    own['x-session'] = key;
    own['x-project'] = (await api.state.query()).project?.key ?? '';
  }
  return {
    api,
    headers: own,
    takeUp,
    signIn: async (name: string, password = PASSWORD) =>
      takeUp(await api.accounts.signIn.mutate({ name, password })),
    async sign(visitId: number, read: VisitRead) {
      const { version } = await api.screening.visit.query(visitId);
      return api.screening.sign.mutate({ visitId, version, read });
    },
    async listen(onEvent?: (event: EngineEvent) => void) {
      const stop = new AbortController();
      const events: EngineEvent[] = [];
      const ended = (async () => {
        for await (const event of await api.events.query(undefined, { signal: stop.signal })) {
          events.push(event);
          onEvent?.(event);
        }
      })().catch(() => undefined);
      await until(() => events.length > 0);
      return { events, ended, [Symbol.dispose]: () => stop.abort() };
    },
  };
}

export type Page = ReturnType<typeof pageAt>;

/** A clinic with accounts on, and a page for each of the team. */
export async function team(...args: Parameters<typeof clinic>) {
  const day = await clinic(...args);
  const page = () => pageAt(day.origin, day.headers());
  const { key, recoveryCode } = await day.api.accounts.turnOn.mutate({ name: 'Ada', password: PASSWORD });
  const as = { Ada: page(), Arb: page(), Gil: page(), Gwen: page(), Ann: page() };
  await as.Ada.takeUp(key);
  for (const name of ['Arb', 'Gil', 'Gwen', 'Ann'] as const) {
    await as.Ada.api.accounts.add.mutate({ name, role: TEAM[name], password: PASSWORD });
    await as[name].signIn(name);
  }
  return { ...day, page, as, recoveryCode: recoveryCode ?? '' };
}

export const trustCertificateOf = (file: string) =>
  setDefaultCACertificates([new X509Certificate(readFileSync(file)).toString()]);

/** On this machine's loopback address. */
export async function share({ as, folder }: Awaited<ReturnType<typeof team>>) {
  const { urls, fingerprint } = await as.Ada.api.sharing.start.mutate({ host: '127.0.0.1', port: 0 });
  trustCertificateOf(folder.path('.certificate/sharing.pem'));
  return { origin: new URL(urls[0]).origin, fingerprint };
}
