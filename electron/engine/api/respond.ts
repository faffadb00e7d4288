// Answers a request for the page or the API, on this machine's own port or on the network.
import { TRPCError } from '@trpc/server';
import { createHTTPHandler } from '@trpc/server/adapters/standalone';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { APP_FOLDER } from '../locations.ts';
import { messageOf, Problem } from '../problem.ts';
import { BYTE_ROUTES } from './bytes.ts';
import { callerOf, permittedCaller } from './caller.ts';
import { appRouter } from './router.ts';
import type { Context } from './trpc.ts';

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
/** Signing in needs no more than this. */
const LARGEST_BODY = { signedIn: 64e6, signedOut: 10_000 };

/** What differs between this machine's own port and the network. */
export interface Entrance {
  isOwnPage: (request: IncomingMessage) => boolean;
  /** Returns true if it has answered the request itself. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  addressOf: (request: IncomingMessage) => string | null;
}

function statusOf(error: unknown): number {
  if (error instanceof TRPCError) return getHTTPStatusCodeFromError(error);
  return error instanceof Problem ? 400 : 500;
}

export function responder(
  entrance: Entrance,
  engine: () => Pick<Context, 'workstation' | 'invite' | 'sharing'>,
): RequestListener {
  const page = sirv(join(APP_FOLDER, 'dist', 'renderer'));
  const contextOf = (request: IncomingMessage): Context => ({
    ...engine(),
    projectKey: request.headers['x-project'],
    sessionKey: request.headers['x-session'],
    window: String(request.headers['x-window'] ?? ''),
    address: entrance.addressOf(request),
  });
  const procedures = (maxBodySize: number): RequestListener =>
    createHTTPHandler({
      router: appRouter,
      basePath: '/api/',
      maxBodySize,
      // Queries come as POST too, which keeps names and paths out of addresses.
      allowMethodOverride: true,
      createContext: ({ req }) => contextOf(req),
    });
  const signedIn = procedures(LARGEST_BODY.signedIn);
  const signedOut = procedures(LARGEST_BODY.signedOut);

  async function respondWithApi(
    request: IncomingMessage,
    response: ServerResponse,
    path: string,
  ): Promise<void> {
    const context = contextOf(request);
    const route = BYTE_ROUTES.find((each) => each.method === request.method && each.path.test(path));
    if (!route) {
      (callerOf(context) ? signedIn : signedOut)(request, response);
      return;
    }
    const caller = permittedCaller(context, route.needs);
    const open = context.workstation.projectFor(context.projectKey);
    await route.handle({ open, ...caller }, route.path.exec(path)?.slice(1) ?? [], request, response);
  }

  return (request, response) => {
    response.setHeaders(HEADERS);
    const path = request.url ?? '/';
    if (!entrance.isOwnPage(request)) response.writeHead(403).end();
    else if (!path.startsWith('/api/')) page(request, response);
    else if (!entrance.intercept?.(request, response))
      respondWithApi(request, response, path).catch((error: unknown) => {
        if (!response.headersSent)
          response.writeHead(statusOf(error), { 'Content-Type': 'text/plain; charset=utf-8' });
        response.end(messageOf(error));
      });
  };
}
