import { createTRPCClient, httpLink } from '@trpc/client';
import { setTimeout } from 'node:timers/promises';
import { eventFor, type Announcement, type EngineEvent } from '../../electron/engine/api/events.ts';
import type { AppRouter } from '../../electron/engine/api/router.ts';
import { startServer } from '../../electron/engine/api/server.ts';
import { Workstation } from '../../electron/engine/api/workstation.ts';
import { withoutAccount } from '../../shared/accounts.ts';
import { serve } from './cli.ts';

export const tokenOf = (address: string) => address.split('#token=')[1];

/** Signs in as a page would. `key` gives the project that the page believes to be open. */
export async function signIn(address: string, key: () => string) {
  const { origin } = new URL(address);
  const session = await fetch(`${origin}/api/session`, {
    method: 'POST',
    headers: { authorization: `Bearer ${tokenOf(address)}` },
  });
  const secret = await session.text();
  const headers = () => ({ authorization: `Bearer ${secret}`, 'x-project': key() });
  const api = createTRPCClient<AppRouter>({
    links: [httpLink({ url: `${origin}/api`, headers, methodOverride: 'POST' })],
  });
  return { origin, headers, api };
}

/** Passes on what a window would be sent in a project without accounts. Returns the way to stop. */
export function onEvent(workstation: Workstation, listener: (event: EngineEvent) => unknown) {
  const receive = (announcement: Announcement) => {
    const event = eventFor(announcement, withoutAccount(workstation.settings.grader));
    if (event) listener(event);
  };
  workstation.events.on('event', receive);
  return () => workstation.events.off('event', receive);
}

export async function until(condition: () => unknown) {
  while (!(await condition())) await setTimeout(20);
}

/** A real engine on a real port, in this process. */
export async function startEngine(home: string) {
  const workstation = new Workstation(home);
  const server = await startServer(workstation);
  const address = server.invite();
  const page = await signIn(address, () => workstation.current?.key ?? '');
  const idle = () => until(() => workstation.current?.jobs.length === 0);
  return { workstation, server, address, ...page, idle, [Symbol.dispose]: server.close };
}

/** One in a process of its own, with a project open. */
export async function servedEngine(...args: Parameters<typeof serve>) {
  const engine = await serve(...args);
  let key = '';
  const page = await signIn(engine.url, () => key);
  const project = async () => (await page.api.state.query()).project;
  key = (await project())?.key ?? '';
  const jobs = async () => (await project())?.jobs ?? [];
  return { ...engine, ...page, jobs, idle: () => until(async () => (await jobs()).length === 0) };
}
