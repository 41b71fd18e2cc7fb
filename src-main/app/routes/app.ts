import { clipboard, dialog, shell } from 'electron';
import * as z from 'zod';
import { plainRoute, route, type Routes } from '../route.ts';
import { settingsView } from '../settings-view.ts';
import type { Scope } from './scope.ts';

const link = z.url({ protocol: /^(https?|mailto)$/, error: 'Only web and mail links can be opened.' });

export function appRoutes({ core, window, workspace, prompts }: Scope): Routes<'app' | 'workspace'> {
  return {
    'app.snapshot': plainRoute(() => ({
      platform: process.platform,
      workspace: workspace.view,
      settings: settingsView(core, workspace.path),
      chats: core.chats.list(workspace.path),
      prompts: prompts.prompts,
    })),
    'app.openLink': route({ url: link }, ({ url }) => shell.openExternal(url)),
    'app.copy': route({ text: z.string() }, ({ text }) => clipboard.writeText(text)),
    'app.pickFolder': plainRoute(async () => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    }),
    'workspace.open': route({ path: z.string() }, ({ path }) => workspace.open(path)),
  };
}
