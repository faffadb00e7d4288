import { createHTTPHandler } from '@trpc/server/adapters/standalone';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { APP_FOLDER } from '../locations.ts';
import { messageOf, Problem } from '../problem.ts';
import { Access } from './access.ts';
import { BYTE_ROUTES } from './bytes.ts';
import { appRouter } from './router.ts';
import type { Workstation } from './workstation.ts';

const HEADERS = new Map([
  [
    'Content-Security-Policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['Cache-Control', 'no-store'],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Referrer-Policy', 'no-referrer'],
  ['X-Content-Type-Options', 'nosniff'],
]);

export interface Server {
  /** A new one-time address of the workstation. */
  invite: () => string;
  close: () => void;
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
  const page = sirv(join(APP_FOLDER, 'dist', 'renderer'));
  const procedures = createHTTPHandler({
    router: appRouter,
    basePath: '/api/',
    maxBodySize: 64e6,
    // Queries come as POST too, which keeps names and paths out of addresses.
    allowMethodOverride: true,
    createContext: ({ req }) => ({ workstation, invite, projectKey: req.headers['x-project'] }),
  });

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(HEADERS);
    const path = request.url ?? '/';
    if (!access.isOwnPage(request)) response.writeHead(403).end();
    else if (!path.startsWith('/api/')) page(request, response);
    else if (path === '/api/session' && request.method === 'POST') {
      const secret = access.redeem(request);
      response.writeHead(secret ? 200 : 401).end(secret);
      if (secret) onRedeemed?.();
    } else if (!access.hasSecret(request)) response.writeHead(401).end();
    else {
      const route = BYTE_ROUTES.find((r) => r.method === request.method && r.path.test(path));
      const parts = route?.path.exec(path)?.slice(1);
      if (route && parts)
        await route.handle(workstation.projectFor(request.headers['x-project']), parts, request, response);
      else procedures(request, response);
    }
  }

  server.on('request', (request, response) => {
    respond(request, response).catch((error: unknown) => {
      const type = { 'Content-Type': 'text/plain; charset=utf-8' };
      if (!response.headersSent) response.writeHead(error instanceof Problem ? 400 : 500, type);
      response.end(messageOf(error));
    });
  });

  return {
    invite,
    close() {
      server.close().closeAllConnections();
      workstation.close();
    },
  };
}
