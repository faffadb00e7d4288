import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../shared/desktop.ts';

export function installMenu(send: (command: MenuCommand) => void): void {
  const item = (label: string, command: MenuCommand, accelerator?: string): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => {
      send(command);
    },
  });
  const menu = Menu.buildFromTemplate([
    ...(process.platform === 'darwin' ? [{ role: 'appMenu' as const }, { role: 'editMenu' as const }] : []),
    {
      label: '&File',
      submenu: [
        item('Import folders…', 'import-folder'),
        item('Import files…', 'import-files'),
        item('Close project', 'close-project', 'CmdOrCtrl+W'),
        { type: 'separator' },
        { role: 'quit' },
      ],
    },
    { label: '&View', submenu: [{ role: 'togglefullscreen' }] },
    { label: '&Help', submenu: [item('Keyboard shortcuts', 'shortcuts')] },
  ]);
  Menu.setApplicationMenu(menu);
}
