import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { createServer, type Server } from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import { codeOf, messageOf, Problem } from '../problem.ts';
import { hasAccounts } from '../project/accounts.ts';
import { audit } from '../project/audit.ts';
import { ownAddresses, ownCertificate, readCertificate } from './certificate.ts';
import type { OpenProject } from './openProject.ts';
import type { Listening } from './settings.ts';
import type { Workstation } from './workstation.ts';

const LISTENING_FAULTS: Partial<Record<string, string>> = {
  EADDRINUSE: 'Another program uses that port. Choose another.',
  EADDRNOTAVAIL: 'This computer does not have that address.',
  ENOTFOUND: 'This computer does not have that name.',
  EACCES: 'Redfree may not use that port. Choose one above 1023.',
};

export interface SharingStatus {
  /** Where colleagues join. */
  urls: string[];
  fingerprint: string;
}

function urlsOf(host: string, { address, port }: AddressInfo): string[] {
  const everywhere = ['0.0.0.0', '::'].includes(address) && ownAddresses().length > 0;
  return (everywhere ? ownAddresses() : [host]).map(
    (each) => `https://${isIPv6(each) ? `[${each}]` : each}:${port}/`,
  );
}

/** Serves the open project to the network, for as long as it stays open. */
export class Sharing {
  readonly #workstation: Workstation;
  readonly #respond: RequestListener;
  #shared: { open: OpenProject; server: Server; status: SharingStatus } | undefined;

  constructor(workstation: Workstation, respond: RequestListener) {
    this.#workstation = workstation;
    this.#respond = respond;
    workstation.events.on('event', () => {
      if (this.#shared && this.#shared.open !== workstation.current) this.stop();
    });
  }

  get status(): SharingStatus | null {
    return this.#shared?.status ?? null;
  }

  async start(listening: Listening, actor: string): Promise<SharingStatus> {
    const { host, port, certificate } = listening;
    const open = this.#shareable();
    const { cert, key, fingerprint } = certificate
      ? readCertificate(certificate)
      : await ownCertificate(this.#workstation.home, host);
    // Keep-alive probes find a machine that has left the network without closing its connection.
    const server = createServer({ cert, key, keepAlive: true, keepAliveInitialDelay: 15_000 }, this.#respond);
    try {
      await once(server.listen(port, host), 'listening');
      if (this.#shareable() !== open) throw new Problem('The project has been closed.');
      const status = { urls: urlsOf(host, server.address() as AddressInfo), fingerprint };
      audit(open.project.db, actor, { code: 'sharingStarted' });
      this.#shared = { open, server, status };
      this.#workstation.remember({ sharing: { ...listening, project: open.project.folder } });
      return status;
    } catch (error) {
      server.close();
      throw new Problem(LISTENING_FAULTS[codeOf(error) ?? ''] ?? messageOf(error));
    }
  }

  /** For an engine that has been restarted after a crash. */
  async resume(): Promise<void> {
    const { settings, current } = this.#workstation;
    if (settings.sharing && settings.sharing.project === current?.project.folder)
      await this.start(settings.sharing, 'Redfree, after a restart');
  }

  stop(): void {
    if (!this.#shared) return;
    const { server, open } = this.#shared;
    this.#shared = undefined;
    server.close().closeAllConnections();
    open.sessions.endWhere(({ address }) => address !== null);
    this.#workstation.remember({ sharing: null });
  }

  #shareable(): OpenProject {
    const open = this.#workstation.current;
    if (!open || !hasAccounts(open.project.db))
      throw new Problem(
        'A project can be shared only if it has accounts. Turn them on under Team, or with “redfree user add”.',
      );
    if (this.#shared) throw new Problem('The project is shared already.');
    return open;
  }
}
