import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { AppEvent } from '#preload/bridge.ts';

type Command = Extract<AppEvent, { type: 'command' }>['command'];

export function installMenu(run: (command: Command) => void): void {
  const item = (label: string, accelerator: string, command: Command): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => run(command),
  });
  const isMac = process.platform === 'darwin';
  const file: MenuItemConstructorOptions[] = [
    item('New Chat', 'CmdOrCtrl+N', 'new-chat'),
    item('Open Folder…', 'CmdOrCtrl+O', 'open-folder'),
    item('Settings…', 'CmdOrCtrl+,', 'settings'),
    { type: 'separator' },
    { role: isMac ? 'close' : 'quit' },
  ];
  const macOnly: MenuItemConstructorOptions[] = isMac ? [{ role: 'appMenu' }] : [];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...macOnly,
      { label: 'File', submenu: file },
      { role: 'editMenu' },
      { role: 'viewMenu' },
    ]),
  );
}
