// The page's two ways to the user's folders: choosing some in a native dialog, and showing one in the file manager.
import { app, dialog, ipcMain, shell, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Choice } from '../../shared/desktop.ts';

const DIALOGS: Record<Choice, OpenDialogOptions['properties']> = {
  folder: ['openDirectory', 'createDirectory', 'dontAddToRecent'],
  folders: ['openDirectory', 'multiSelections', 'dontAddToRecent'],
  files: ['openFile', 'multiSelections', 'dontAddToRecent'],
};

export function handleFolders(
  window: BrowserWindow,
  isOwnPage: (url: string) => boolean,
  grant: (paths: string[]) => Promise<unknown>,
): void {
  const chosen = new Set<string>();
  // With no path, a dialog opens in Downloads, which is no place for patients' photos.
  let defaultPath = app.getPath('home');
  ipcMain.handle('choose', async ({ senderFrame }, choice: Choice) => {
    if (!senderFrame || !isOwnPage(senderFrame.url) || !Object.keys(DIALOGS).includes(choice)) return [];
    const { filePaths } = await dialog.showOpenDialog(window, { properties: DIALOGS[choice], defaultPath });
    if (filePaths.length > 0) defaultPath = dirname(filePaths[0]);
    // The engine names what it writes by its real path.
    if (choice === 'folder') for (const path of filePaths) chosen.add(await realpath(path).catch(() => path));
    await grant(filePaths);
    return filePaths;
  });
  ipcMain.handle('reveal', ({ senderFrame }, path: string) => {
    if (!senderFrame || !isOwnPage(senderFrame.url) || !chosen.has(dirname(resolve(path)))) return false;
    // Not openPath, which would run a program if the path named one.
    shell.showItemInFolder(resolve(path));
    return true;
  });
}
