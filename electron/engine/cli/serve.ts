import { resolve } from 'node:path';
import { startServer } from '../api/server.ts';
import type { Listening } from '../api/settings.ts';
import { Workstation } from '../api/workstation.ts';
import { homeFolder } from '../locations.ts';
import { COMMAND_LINE, report, type Flags } from './output.ts';
import { keepAwake } from '../jobs/keepAwake.ts';
import { Problem } from '../problem.ts';

interface ServeFlags extends Flags {
  allow?: string[];
  listen?: Pick<Listening, 'host' | 'port'>;
  cert?: string;
  key?: string;
}

export async function serve(project: string | undefined, flags: ServeFlags): Promise<void> {
  const { listen, cert, key } = flags;
  if (listen && !project) throw new Problem('Name the project to share.');
  if (Boolean(cert) !== Boolean(key) || (cert && !listen))
    throw new Problem('--cert and --key go together, and with --listen.');
  const workstation = new Workstation(homeFolder());
  for (const folder of flags.allow ?? [])
    for (const grants of [workstation.grants, workstation.sharedGrants]) grants.add(folder);
  let awake: Disposable | undefined;
  workstation.onBusy((busy) => {
    awake?.[Symbol.dispose]();
    awake = busy ? keepAwake() : undefined;
  });
  if (project) workstation.open(project);
  const server = await startServer(workstation, {
    onRedeemed() {
      // Only to a terminal: a log must not hold a key that still works.
      if (process.stderr.isTTY)
        console.error(`For another tab, or after closing this one: ${server.invite()}`);
    },
  });
  process.on('exit', server.close);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
  if (listen) {
    const certificate = cert && key ? { cert: resolve(cert), key: resolve(key) } : undefined;
    const { urls, fingerprint } = await server.sharing
      .start({ ...listen, certificate }, COMMAND_LINE)
      .catch((error: unknown) => {
        server.close();
        throw error;
      });
    console.error(
      `Colleagues sign in at this address. Ctrl+C stops Redfree.\nThe certificate's SHA-256 fingerprint is ${fingerprint}`,
    );
    report(flags, { url: urls[0], urls, fingerprint }, urls.join('\n'));
    return;
  }
  const url = server.invite();
  console.error('Open this address in a browser on this machine. It works once. Ctrl+C stops Redfree.');
  report(flags, { url }, url);
}
