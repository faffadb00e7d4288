// What the workstation's window and a joined project's have in common.
import { dialog, type BrowserWindow } from 'electron';

export const WINDOW = {
  width: 1440,
  height: 900,
  minWidth: 1100,
  minHeight: 600,
  backgroundColor: '#121212',
};

export const SHUT_IN = { contextIsolation: true, sandbox: true, nodeIntegration: false, spellcheck: false };

export function askBeforeLosingEdits(window: BrowserWindow): void {
  window.webContents.on('will-prevent-unload', (event) => {
    const message = 'Some edits have not been saved yet. Closing now loses them.';
    const buttons = ['Keep waiting', 'Close anyway'];
    if (dialog.showMessageBoxSync(window, { type: 'warning', message, buttons, cancelId: 0 }) === 1)
      event.preventDefault();
  });
}
