import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, BrowserWindow, nativeTheme, type Session } from 'electron';
import { lastWindowState } from './window-state.ts';

const built = (path: string): string => join(app.getAppPath(), 'out', path);

const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

/** The page needs its own files and nothing else: the main process does all the networking. */
function confine(session: Session): void {
  session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.setPermissionCheckHandler(() => false);
  // On Linux and Windows the spell checker would download its dictionaries.
  session.setSpellCheckerLanguages([]);
  if (devServer) return;
  const urls = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'];
  session.webRequest.onBeforeRequest({ urls }, (_details, answer) => answer({ cancel: true }));
}

export function createWindow(): BrowserWindow {
  const { bounds, maximized } = lastWindowState();
  const window = new BrowserWindow({
    title: 'Sluice',
    width: 1280,
    height: 820,
    ...bounds,
    minWidth: 800,
    minHeight: 520,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111416' : '#fdfdfc',
    webPreferences: {
      preload: built('preload/index.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: process.platform === 'darwin',
    },
  });
  if (maximized) window.maximize();
  const { webContents } = window;
  // Decoding it can wait for the page. macOS takes the icon from the app's bundle.
  if (process.platform !== 'darwin')
    webContents.once('did-finish-load', () => window.setIcon(join(app.getAppPath(), 'resources/icon.png')));
  confine(webContents.session);
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => {
    // Reloading the same page is how the development server applies some changes.
    if (event.url !== webContents.getURL()) event.preventDefault();
  });
  // Turns and prompts live in this process, so a fresh page picks up where the crashed one was.
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (['crashed', 'oom', 'killed'].includes(reason) && !window.isDestroyed()) webContents.reload();
  });
  void window.loadURL(devServer ?? pathToFileURL(built('renderer/index.html')).href);
  return window;
}

export function reveal(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}
