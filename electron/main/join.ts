// Opens a project that another machine shares, in a window that can reach that machine and no other.
import { app, BrowserWindow, dialog } from 'electron';
import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lockedSession } from './lockdown.ts';
import { certificateAt, forwardTo } from './pinnedTls.ts';
import { askBeforeLosingEdits, SHUT_IN, WINDOW } from './windows.ts';

const knownFile = (): string => join(app.getPath('userData'), 'known-projects.json');

/** By origin, the fingerprints that the user has accepted. */
const readKnown = (): Promise<Partial<Record<string, string>>> =>
  readFile(knownFile(), 'utf8')
    .then((json) => JSON.parse(json) as Record<string, string>)
    .catch(() => ({}));

export const lastJoined = async (): Promise<string> => Object.keys(await readKnown()).at(-1) ?? '';

async function isAccepted(parent: BrowserWindow, origin: string, fingerprint: string): Promise<boolean> {
  const known = await readKnown();
  if (known[origin] === fingerprint) return true;
  const { response } = await dialog.showMessageBox(parent, {
    type: known[origin] ? 'warning' : 'question',
    message: known[origin]
      ? `The certificate of ${origin} has changed.`
      : `Is this the certificate of ${origin}?`,
    detail: `${fingerprint}\n\nCompare it with the fingerprint that your administrator sees under Team. If they differ, someone else may be listening.`,
    buttons: ['Cancel', 'They are the same'],
    defaultId: 0,
    cancelId: 0,
  });
  if (response === 1) await writeFile(knownFile(), JSON.stringify({ ...known, [origin]: fingerprint }));
  return response === 1;
}

function parsed(typed: string): URL | null {
  try {
    return new URL(typed.includes('://') ? typed : `https://${typed}`);
  } catch {
    return null;
  }
}

/** Returns why it could not be joined, or null. */
export async function joinProject(parent: BrowserWindow, typed: string): Promise<string | null> {
  const address = parsed(typed.trim());
  if (address?.protocol !== 'https:') return 'Give the address as in https://192.168.1.20:8443.';
  const { origin } = address;
  const fingerprint = await certificateAt(address).catch(() => null);
  if (fingerprint === null)
    return `${origin} does not answer. Check the address, and that the project is shared.`;
  if (!(await isAccepted(parent, origin, fingerprint))) return null;

  const session = lockedSession(() => origin, randomUUID());
  session.protocol.handle('https', forwardTo(address, fingerprint));
  // No preload script: this page comes from another machine, and gets no way to this one's folders.
  const window = new BrowserWindow({
    ...WINDOW,
    title: `Redfree: ${address.host}`,
    webPreferences: { ...SHUT_IN, session },
  });
  window.removeMenu();
  window.on('page-title-updated', (event) => event.preventDefault());
  askBeforeLosingEdits(window);
  await window.loadURL(origin).catch(() => undefined);
  return null;
}
