import { startServer } from '../api/server.ts';
import { Workstation } from '../api/workstation.ts';
import { homeFolder } from '../locations.ts';
import { report, type Flags } from './output.ts';
import { keepAwake } from '../jobs/keepAwake.ts';

export async function serve(project: string | undefined, flags: Flags & { allow?: string[] }): Promise<void> {
  const workstation = new Workstation(homeFolder());
  for (const folder of flags.allow ?? []) workstation.grants.add(folder);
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
  const url = server.invite();
  console.error('Open this address in a browser on this machine. It works once. Ctrl+C stops Redfree.');
  report(flags, { url }, url);
}
