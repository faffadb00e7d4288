import { createTRPCClient, httpBatchStreamLink, httpLink, splitLink } from '@trpc/client';
import type { inferRouterOutputs } from '@trpc/server';
import type { AppRouter } from '../../electron/engine/api/router.ts';
import type { DesktopBridge } from '../../shared/desktop.ts';

export type Answers = inferRouterOutputs<AppRouter>;
export type Entry = Answers['project']['entries'][number];

/** Absent in a browser. */
export const desktop = (window as { desktop?: DesktopBridge }).desktop;

let projectKey = '';

export function addressProject(key: string): void {
  projectKey = key;
}

export const addressedProject = (): string => projectKey;

/** Tells this page's own changes from those of other windows. */
export const WINDOW = crypto.randomUUID();

/** Each tab has its own, so that two people can work side by side. Returns the key that this replaces. */
export function keepSessionKey(key: string): string {
  const before = sessionStorage.getItem('session') ?? '';
  sessionStorage.setItem('session', key);
  return before;
}

function headers(sessionKey = sessionStorage.getItem('session')): Record<string, string> {
  return {
    Authorization: `Bearer ${sessionStorage.getItem('secret') ?? ''}`,
    'X-Project': projectKey,
    'X-Session': sessionKey ?? '',
    'X-Window': WINDOW,
  };
}

/** Trades the address's one-time token for the secret, which then lasts as long as this tab. A shared project needs none. */
export async function redeemToken(): Promise<{ admitted: boolean; restarted: boolean }> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, '', '/');
  const token = fragment.get('token');
  if (token) {
    const response = await fetch('/api/session', {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}` },
    });
    if (response.ok) sessionStorage.setItem('secret', await response.text());
  }
  return {
    admitted: location.protocol === 'https:' || sessionStorage.getItem('secret') !== null,
    restarted: fragment.has('restarted'),
  };
}

export const api = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: ({ path }) => path === 'events',
      true: httpBatchStreamLink({ url: '/api', headers: () => headers() }),
      false: httpLink({
        url: '/api',
        headers: ({ op }) => headers(op.context.sessionKey as string | undefined),
        methodOverride: 'POST',
      }),
    }),
  ],
});

/** For the routes that carry bytes. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(`/api/${path}`, { ...init, headers: headers() });
  if (!response.ok) throw new Error((await response.text()) || `The engine answered ${response.status}.`);
  return response;
}
