import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const newKey = (): string => randomBytes(32).toString('base64url');

function bearerOf(request: IncomingMessage): string {
  return /^Bearer (\S+)$/.exec(request.headers.authorization ?? '')?.[1] ?? '';
}

/** Turns away other sites' pages. */
export function comesFrom({ headers }: IncomingMessage, origin: string): boolean {
  const fromElsewhere = ['cross-site', 'same-site'].includes(headers['sec-fetch-site'] ?? '');
  return (
    (headers.origin ?? origin) === origin && (!fromElsewhere || headers['sec-fetch-dest'] === 'document')
  );
}

/** Who may use the port. Any program or web page on this machine can reach it, and it serves patient data. */
export class Access {
  readonly #host: string;
  readonly #secret = newKey();
  readonly #tokens = new Set<string>();

  constructor(port: number) {
    this.#host = `127.0.0.1:${port}`;
  }

  /** An address that works once. The token is in the fragment, which browsers neither send nor pass on. */
  invite(): string {
    const token = newKey();
    this.#tokens.add(token);
    return `http://${this.#host}/#token=${token}`;
  }

  /** The Host check defeats DNS rebinding. */
  isOwnPage(request: IncomingMessage): boolean {
    return request.headers.host === this.#host && comesFrom(request, `http://${this.#host}`);
  }

  /** Trades a token for this launch's secret. */
  redeem(request: IncomingMessage): string | null {
    return this.#tokens.delete(bearerOf(request)) ? this.#secret : null;
  }

  hasSecret(request: IncomingMessage): boolean {
    const given = Buffer.from(bearerOf(request));
    const secret = Buffer.from(this.#secret);
    return given.length === secret.length && timingSafeEqual(given, secret);
  }
}
