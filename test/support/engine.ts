import { createTRPCClient, httpLink } from '@trpc/client';
import { vi } from 'vitest';
import type { AppRouter } from '../../electron/engine/api/router.ts';
import { startServer } from '../../electron/engine/api/server.ts';
import { Workstation } from '../../electron/engine/api/workstation.ts';

export const tokenOf = (address: string) => address.split('#token=')[1];

/** A real engine on a real port, signed in as a page would be. */
export async function startEngine(home: string) {
  const workstation = new Workstation(home);
  const server = await startServer(workstation);
  const address = server.invite();
  const { origin } = new URL(address);
  const session = await fetch(`${origin}/api/session`, {
    method: 'POST',
    headers: { authorization: `Bearer ${tokenOf(address)}` },
  });
  const secret = await session.text();
  const headers = () => ({ authorization: `Bearer ${secret}`, 'x-project': workstation.current?.key ?? '' });
  const api = createTRPCClient<AppRouter>({
    links: [httpLink({ url: `${origin}/api`, headers, methodOverride: 'POST' })],
  });
  const idle = () => vi.waitUntil(() => workstation.current?.jobs.length === 0, { timeout: 200_000 });
  return { workstation, server, address, origin, headers, api, idle, [Symbol.dispose]: server.close };
}
