// Joins the core to the window.
import { app, dialog, nativeTheme, type BrowserWindow } from 'electron';
import { messageOf } from '#main/common/errors.ts';
import { createCore } from '#main/core.ts';
import { followSystemProxy } from '#main/net/user-proxy.ts';
import { Terminals } from '#main/shell/terminals.ts';
import { EVENT_CHANNEL, type AppEvent } from '#preload/bridge.ts';
import { drawAttention } from './attention.ts';
import { Tabs } from './browser/tabs.ts';
import { installMenu } from './menu.ts';
import { OpenWorkspace } from './open-workspace.ts';
import { Outbox } from './outbox.ts';
import { PromptQueue } from './prompt-queue.ts';
import { dispatch, type Routes } from './route.ts';
import { activityRoutes } from './routes/activity.ts';
import { appRoutes } from './routes/app.ts';
import { browserRoutes } from './routes/browser.ts';
import { changeRoutes } from './routes/changes.ts';
import { chatRoutes } from './routes/chats.ts';
import { fileRoutes } from './routes/files.ts';
import { followServers, mcpRoutes } from './routes/mcp.ts';
import { settingsRoutes } from './routes/settings.ts';
import { shellRoutes } from './routes/shell.ts';
import { terminalRoutes } from './routes/terminal.ts';
import { settingsView } from './settings-view.ts';
import { saveStateOnClose } from './window-state.ts';

/** Late enough not to slow the first paint, and sooner than anyone types a message. */
const PRELOAD_AFTER_MS = 1000;

export interface Desktop {
  handle(name: unknown, payload: unknown): unknown;
  /** For a folder named on a command line. */
  openFolder: (path: string) => void;
}

export function startDesktop(window: BrowserWindow, home: string, folder: string | undefined): Desktop {
  const { session } = window.webContents;
  followSystemProxy((url) => session.resolveProxy(url));
  const prompts = new PromptQueue();
  const browser = new Tabs(window);
  const core = createCore({ home, approver: prompts, browser, loadStore: () => import('electron-store') });
  const { settings } = core.store;
  const workspace = new OpenWorkspace(core.store);
  const terminals = new Terminals();
  const openFolder = (path: string): void => {
    try {
      workspace.open(path);
    } catch (error) {
      void dialog.showMessageBox(window, { type: 'error', message: messageOf(error) });
    }
  };
  if (folder) openFolder(folder);

  const outbox = new Outbox((event) => {
    if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, event);
  });
  const send = (event: AppEvent): void => outbox.send(event);
  const applyTheme = (): void => void (nativeTheme.themeSource = settings.read().values.theme);
  applyTheme();
  settings.changed.on(applyTheme);
  // Also fires for any change to the settings or to the list of tools.
  for (const changed of [core.gate.permissions.changed, workspace.changed])
    changed.on(() => send({ type: 'settings', settings: settingsView(core, workspace.path) }));
  void settings.watch();
  core.chats.events.on(send);
  terminals.events.on(send);
  browser.changed.on(() => send({ type: 'revised', subject: 'browser' }));
  core.shell.background.changed.on(() => send({ type: 'revised', subject: 'background' }));
  core.gate.permissions.changed.on(() => send({ type: 'revised', subject: 'permissions' }));
  core.checkpoints.changed.on(() => send({ type: 'revised', subject: 'checkpoints' }));
  // `sluice undo` may have run meanwhile.
  window.on('focus', () => send({ type: 'revised', subject: 'checkpoints' }));
  prompts.changed.on((waiting) => send({ type: 'prompts', prompts: waiting }));
  workspace.changed.on(() =>
    send({ type: 'workspace', workspace: workspace.view, chats: core.chats.list(workspace.path) }),
  );
  drawAttention(window, prompts, (chatId) => send({ type: 'show-chat', chatId }));
  installMenu((command) => send({ type: 'command', command }));

  setTimeout(() => void core.providers.preload(), PRELOAD_AFTER_MS);

  const stateSaved = saveStateOnClose(window).catch((error: unknown) => console.error(messageOf(error)));
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.allSettled([core.close(), terminals.closeAll(), stateSaved]).then(() => app.exit());
  });

  const scope = { core, window, workspace, prompts };
  followServers(scope, send);
  const routes: Routes = {
    ...activityRoutes(scope),
    ...appRoutes(scope),
    ...browserRoutes(scope, browser),
    ...changeRoutes(scope),
    ...chatRoutes(scope),
    ...fileRoutes(scope, send),
    ...mcpRoutes(scope),
    ...settingsRoutes(scope),
    ...shellRoutes(scope),
    ...terminalRoutes(scope, terminals),
  };
  const handle = async (name: unknown, payload: unknown): Promise<unknown> => {
    const value = await dispatch(routes, name, payload);
    outbox.flush();
    return value;
  };
  return { handle, openFolder };
}
