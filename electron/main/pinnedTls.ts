// Chromium may reach nothing but this machine's engine, so a shared project's traffic goes through Node instead.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { Readable, type Duplex } from 'node:stream';
import { connect, type TLSSocket } from 'node:tls';
import { createInflate } from 'node:zlib';

const PATIENCE_MS = 10_000;

/** The certificate is judged by its fingerprint, and not by who signed it. */
async function connectTo({ hostname, port }: URL): Promise<TLSSocket> {
  const socket = connect({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || 443),
    rejectUnauthorized: false,
  });
  await once(socket, 'secureConnect', { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    (error: unknown) => {
      socket.destroy();
      throw error;
    },
  );
  return socket.setKeepAlive(true, 15_000).setNoDelay();
}

export async function certificateAt(address: URL): Promise<string> {
  const socket = await connectTo(address);
  const { fingerprint256 } = socket.getPeerCertificate();
  socket.destroy();
  return fingerprint256;
}

/** It hands over a connection only after checking it, so that no password is ever sent to another certificate. */
function pinnedAgent(address: URL, fingerprint: string): Agent {
  const agent = new Agent({ keepAlive: true });
  agent.createConnection = (_, done?: (error: Error | null, socket: Duplex) => void) => {
    connectTo(address).then(
      (socket) => {
        const same = socket.getPeerCertificate().fingerprint256 === fingerprint;
        done?.(same ? null : new Error('The certificate has changed.'), same ? socket : socket.destroy());
      },
      (error: unknown) => done?.(error as Error, undefined as never),
    );
    return undefined;
  };
  return agent;
}

export function forwardTo(address: URL, fingerprint: string): (asked: Request) => Promise<Response> {
  const agent = pinnedAgent(address, fingerprint);
  return async (asked) => {
    if (new URL(asked.url).origin !== address.origin) return Response.error();
    const body = Buffer.from(await asked.arrayBuffer());
    const sent = request(asked.url, {
      agent,
      method: asked.method,
      headers: Object.fromEntries(asked.headers),
    });
    const [answer] = (await once(sent.end(body), 'response')) as [IncomingMessage];
    const {
      'content-encoding': encoding,
      'content-length': _,
      ...headers
    } = answer.headers as Record<string, string>;
    const stream = encoding === 'deflate' ? answer.compose<Duplex>(createInflate()) : answer;
    const empty = answer.statusCode === 204 || answer.statusCode === 304;
    if (empty) answer.resume();
    return new Response(empty ? null : (Readable.toWeb(stream) as ReadableStream), {
      status: answer.statusCode,
      headers,
    });
  };
}
