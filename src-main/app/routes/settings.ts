import { existsSync } from 'node:fs';
import { shell } from 'electron';
import * as z from 'zod';
import { testSearch } from '#main/core.ts';
import { Turn } from '#main/gate/turn.ts';
import { ruleSchema } from '#main/store/settings-schema.ts';
import { SEARCH_PROVIDERS } from '#preload/web.ts';
import { id, mode, plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

export function settingsRoutes(
  scope: Scope,
): Routes<'settings' | 'rules' | 'grants' | 'folders' | 'policy' | 'plugins' | 'models' | 'search'> {
  const { gate, plugins, providers, store } = scope.core;
  const { settings } = store;
  return {
    'settings.change': route({ changes: z.record(z.string(), z.unknown()) }, ({ changes }) =>
      settings.change(changes),
    ),
    'settings.openFile': plainRoute(async () => {
      if (!existsSync(settings.path)) await settings.change({});
      const failure = await shell.openPath(settings.path);
      if (failure) throw new Error(`${settings.path} could not be opened: ${failure}`);
    }),
    'settings.secretStore': plainRoute(() => settings.secrets.backend()),
    'rules.change': route(
      { remove: ruleSchema.optional(), add: ruleSchema.optional(), chatId: id.optional() },
      (change) => gate.permissions.changeRule(change),
    ),
    'grants.revoke': route({ grantId: id }, ({ grantId }) => gate.permissions.revoke(grantId)),
    'folders.trust': route({ path: z.string(), trusted: z.boolean() }, async ({ path, trusted }) => {
      await gate.permissions.trust(path, trusted);
    }),
    'policy.explain': route({ tool: z.string(), args: z.string(), mode }, (call) =>
      gate.explain(call, new Turn({ workspace: scope.workspace.path, mode: () => call.mode })),
    ),
    'plugins.list': plainRoute(() => ({ folder: plugins.folder, plugins: plugins.list() })),
    'plugins.enable': route({ name: z.string(), enabled: z.boolean() }, ({ name, enabled }) =>
      plugins.setEnabled(name, enabled),
    ),
    'models.list': route({ provider: z.string() }, ({ provider }) => providers.listModels(provider)),
    'search.test': route({ provider: z.enum(SEARCH_PROVIDERS) }, ({ provider }) =>
      testSearch(provider, settings.read().values.tools, settings),
    ),
    'models.findLocal': plainRoute(() => providers.findLocal()),
  };
}
