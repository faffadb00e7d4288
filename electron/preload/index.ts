import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge, MenuCommand } from '../../shared/desktop.ts';

const bridge: DesktopBridge = {
  choose: (choice) => ipcRenderer.invoke('choose', choice) as Promise<string[]>,
  reveal: (path) => ipcRenderer.invoke('reveal', path) as Promise<boolean>,
  join: (address) => ipcRenderer.invoke('join', address) as Promise<string | null>,
  lastJoined: () => ipcRenderer.invoke('lastJoined') as Promise<string>,
  onMenu(listener) {
    // The event object stays here: it would give the page all of ipcRenderer.
    ipcRenderer.on('menu', (_event, command: MenuCommand) => {
      listener(command);
    });
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
