// The engine as the desktop shell starts it. Its arguments are the port and project that it had before a crash.
import type { FromEngine, ToEngine } from '../../../shared/desktop.ts';
import { homeFolder } from '../locations.ts';
import { messageOf, Problem } from '../problem.ts';
import { startServer } from './server.ts';
import { Workstation } from './workstation.ts';

function send(message: FromEngine): void {
  if (process.connected) process.send?.(message);
}

function unlessProblem(action: () => void): void {
  try {
    action();
  } catch (error) {
    // Ignored here: the page hits the same problem when it uses that folder, and shows it then.
    if (!(error instanceof Problem)) throw error;
  }
}

try {
  const workstation = new Workstation(homeFolder());
  const [port, reopen] = process.argv.slice(2);
  const server = await startServer(workstation, { port: Number(port) });
  workstation.events.on('event', ({ type }) => {
    if (type === 'refresh') send({ type: 'project', folder: workstation.current?.project.folder ?? null });
  });
  workstation.onBusy((busy) => send({ type: 'busy', busy }));

  if (reopen) unlessProblem(() => workstation.open(reopen));
  // If the network has changed meanwhile, the project is not shared, and the Team screen says so.
  server.sharing.resume().catch(() => undefined);

  process.on('message', (message: ToEngine) => {
    for (const path of message.type === 'grant' ? message.paths : []) {
      unlessProblem(() => {
        workstation.grants.add(path);
      });
    }
    send({
      type: 'answer',
      id: message.id,
      address: message.type === 'invite' ? server.invite() : undefined,
    });
  });
  const leave = (): void => {
    server.close();
    process.exit();
  };
  process.on('disconnect', leave);
  if (!process.connected) leave();
} catch (error) {
  process.send?.({ type: 'failed', message: messageOf(error) } satisfies FromEngine, () => process.exit(1));
}
