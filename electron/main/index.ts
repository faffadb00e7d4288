import { app, BrowserWindow, dialog, ipcMain, nativeTheme, powerSaveBlocker } from 'electron';
import { join } from 'node:path';
import { Engine } from './engine.ts';
import { handleFolders } from './folders.ts';
import { joinProject, lastJoined } from './join.ts';
import { lockDownApp, lockedSession } from './lockdown.ts';
import { installMenu } from './menu.ts';
import { askBeforeLosingEdits, SHUT_IN, WINDOW } from './windows.ts';

function openWorkstation(): void {
  let origin: string | undefined;
  nativeTheme.themeSource = 'dark';
  const window = new BrowserWindow({
    title: 'Redfree',
    ...WINDOW,
    webPreferences: {
      ...SHUT_IN,
      preload: join(__dirname, '..', 'preload', 'index.cjs'),
      session: lockedSession(() => origin, 'workstation'),
    },
  });
  const { webContents } = window;
  // Starts the renderer process while the engine is starting.
  window.loadURL('about:blank').catch(() => undefined);

  function show(address: string, restarted = false): void {
    origin = new URL(address).origin;
    window.loadURL(restarted ? `${address}&restarted` : address).catch(() => undefined);
  }

  let awake: number | undefined;
  const engine = new Engine({
    onReady: show,
    onBusy(busy) {
      if (awake !== undefined) powerSaveBlocker.stop(awake);
      awake = busy ? powerSaveBlocker.start('prevent-app-suspension') : undefined;
    },
    onGivenUp(cause) {
      const detail = `${cause}\n\nEverything that was shown as saved is safe in the project.`;
      const buttons = ['Try again', 'Quit'];
      void dialog
        .showMessageBox(window, {
          type: 'error',
          message: "Redfree's engine keeps stopping.",
          detail,
          buttons,
        })
        .then(({ response }) => {
          if (response === 0) engine.start();
          else app.quit();
        });
    },
  });
  engine.start();

  webContents.on('render-process-gone', () => void engine.invite().then(show));
  askBeforeLosingEdits(window);
  const isOwnPage = (url: string): boolean => new URL(url).origin === origin;
  handleFolders(window, isOwnPage, (paths) => engine.grant(paths));
  ipcMain.handle('join', ({ senderFrame }, address: string) =>
    senderFrame && isOwnPage(senderFrame.url) ? joinProject(window, address) : null,
  );
  ipcMain.handle('lastJoined', lastJoined);
  // A joined project's window can outlast this one.
  window.on('closed', () => void engine.stop());
  installMenu((command) => window.isDestroyed() || webContents.send('menu', command));
  app.on('second-instance', () => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  // Windows kills the engine along with the shell, which would leave the project locked against other machines.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.stop().then(() => app.exit());
  });
}

app.setName('Redfree');
if (process.env.REDFREE_HOME) app.setPath('userData', join(process.env.REDFREE_HOME, '.shell'));
if (app.requestSingleInstanceLock()) {
  lockDownApp();
  app.on('window-all-closed', () => {
    app.quit();
  });
  void app.whenReady().then(openWorkstation);
} else app.quit();
