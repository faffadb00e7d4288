// Opens the desktop window or, where there cannot be one, serves the same workstation to a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { runOnNode24 } from '../bin/node24.js';
import { findElectron, ROOT, SANDBOX_FLAGS } from './tools.ts';

/** Returns why there is no window, or null once it has been opened and closed again. */
async function openWindow(): Promise<string | null> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return 'there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)';
  }
  const electron = findElectron();
  if (!electron) return "Electron's binary is missing and could not be downloaded";
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(electron, [...SANDBOX_FLAGS, ROOT], { stdio: 'inherit', env });
  const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
  const quit = code === 0 || signal === 'SIGINT' || signal === 'SIGTERM';
  return quit ? null : `Electron stopped with ${signal ?? `status ${String(code)}`}`;
}

const obstacle = await openWindow();
if (obstacle) {
  console.error(`Redfree cannot open its window: ${obstacle}. It will run in your browser instead.`);
  await runOnNode24(join(ROOT, 'dist', 'engine', 'cli.js'), ['serve', ...process.argv.slice(2)]);
}
