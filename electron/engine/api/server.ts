import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Access, comesFrom } from './access.ts';
import { responder, type Entrance } from './respond.ts';
import { Sharing } from './sharing.ts';
import type { Context } from './trpc.ts';
import type { Workstation } from './workstation.ts';

export interface Server {
  /** A new one-time address of the workstation. */
  invite: () => string;
  sharing: Sharing;
  close: () => void;
}

/** Colleagues may know this machine by any name. Accounts take the place of the secret. */
const NETWORK: Entrance = {
  isOwnPage: (request) => comesFrom(request, `https://${request.headers.host ?? ''}`),
  addressOf: ({ socket }) => socket.remoteAddress ?? 'unknown',
};

function ownPort(access: Access, onRedeemed?: () => void): Entrance {
  return {
    isOwnPage: (request) => access.isOwnPage(request),
    addressOf: () => null,
    intercept(request, response) {
      if (request.url === '/api/session' && request.method === 'POST') {
        const secret = access.redeem(request);
        response.writeHead(secret ? 200 : 401).end(secret);
        if (secret) onRedeemed?.();
      } else if (access.hasSecret(request)) return false;
      else response.writeHead(401).end();
      return true;
    },
  };
}

export async function startServer(
  workstation: Workstation,
  { port = 0, onRedeemed }: { port?: number; onRedeemed?: () => void } = {},
): Promise<Server> {
  const server = createServer();
  const listen = (on: number): Promise<unknown> => once(server.listen(on, '127.0.0.1'), 'listening');
  await listen(port).catch(() => listen(0));
  const access = new Access((server.address() as AddressInfo).port);
  const invite = (): string => access.invite();
  const engine = (): Pick<Context, 'workstation' | 'invite' | 'sharing'> => ({
    workstation,
    invite,
    sharing,
  });
  const sharing = new Sharing(workstation, responder(NETWORK, engine));
  server.on('request', responder(ownPort(access, onRedeemed), engine));

  return {
    invite,
    sharing,
    close() {
      server.close().closeAllConnections();
      sharing.stop();
      workstation.close();
    },
  };
}
