// Opens the window first and loads the core meanwhile, so that neither waits for the other.
import { enableCompileCache } from 'node:module';
import { join, resolve } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { messageOf } from '#main/common/errors.ts';
import { openHome } from '#main/store/home.ts';
import { openDoor } from './door.ts';
import { createWindow, reveal } from './window.ts';

/** The folder in `sluice DIR` or `electron . DIR`. */
function requestedFolder(): string | undefined {
  const [folder] = process.argv
    .slice(1)
    .filter((arg) => !arg.startsWith('-'))
    .slice(app.isPackaged ? 0 : 1);
  return folder && resolve(folder);
}

async function start(): Promise<void> {
  const home = openHome();
  app.setPath('userData', join(home, 'electron'));
  enableCompileCache(join(home, 'electron', 'compiled'));
  const folder = requestedFolder();
  // The lock lives in userData, so each home has one instance of its own.
  if (!app.requestSingleInstanceLock({ folder })) return app.exit();
  // Spares building a default menu that the real one would replace.
  Menu.setApplicationMenu(null);
  app.on('window-all-closed', () => app.quit());

  await app.whenReady();
  const window = createWindow();
  const desktop = import('./desktop.ts').then(({ startDesktop }) => startDesktop(window, home, folder));
  openDoor(window, desktop);
  const { openFolder } = await desktop;
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const requested = (data as { folder?: string }).folder;
    if (requested) openFolder(requested);
    reveal(window);
  });
}

start().catch((error: unknown) => {
  console.error(messageOf(error));
  dialog.showErrorBox('Sluice could not start', messageOf(error));
  app.exit(1);
});
