import { dialog } from 'electron';
import * as z from 'zod';
import { messageOf } from '#main/common/errors.ts';
import { offloadTo } from '#main/common/offload.ts';
import { isSameRule } from '#main/gate/rules.ts';
import { suggestRules } from '#main/gate/suggestions.ts';
import { artifactsFolder } from '#main/store/home.ts';
import { ruleSchema } from '#main/store/settings-schema.ts';
import { describe, peek } from '#main/workspace/locate.ts';
import type { Rule } from '#preload/policy.ts';
import workerPath from '../activity.worker.ts?modulePath';
import { id, plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

type Tasks = typeof import('../activity.worker.ts');

// Two threads, so that scrolling never waits for an export.
const reader = offloadTo<Tasks>(workerPath);
const exporter = offloadTo<Tasks>(workerPath);

const filter = z.strictObject({
  workspace: z.string().optional(),
  chatId: id.optional(),
  tool: z.string().optional(),
  status: z.enum(['ok', 'error', 'refused', 'cancelled', 'interrupted', 'unfinished']).optional(),
  decidedBy: z
    .enum(['level', 'rule', 'mode', 'boundary', 'protection', 'guard', 'settings', 'user'])
    .optional(),
  search: z.string().max(200).optional(),
});

export function activityRoutes({ core: { store, gate }, window, workspace }: Scope): Routes<'activity'> {
  const { home, activity } = store;
  return {
    'activity.page': route(
      { filter, after: z.int().optional(), before: z.int().optional() },
      ({ filter, ...range }) => reader('page', { home, filter, range }),
    ),
    'activity.version': plainRoute(() => activity.version()),
    'activity.export': route({ filter }, async ({ filter }) => {
      const { filePath: path } = await dialog.showSaveDialog(window, {
        defaultPath: 'sluice-activity.jsonl',
        filters: [{ name: 'JSON Lines', extensions: ['jsonl'] }],
      });
      if (!path) return null;
      const count = await exporter('save', { home, filter, path }).catch((error: unknown) => {
        throw new Error(`The export could not be saved. Choose another place. ${messageOf(error)}`);
      });
      return { path, count };
    }),
    'activity.findRule': route({ rule: ruleSchema, chatId: id.optional() }, ({ rule, chatId }) => {
      const holds = (rules: readonly Rule[]): boolean => rules.some((other) => isSameRule(rule, other));
      if (holds(store.settings.read().values.tools.rules)) return 'settings';
      return chatId && holds(store.chats.rules(chatId)) ? 'chat' : 'gone';
    }),
    'activity.suggestions': plainRoute(async () => {
      const { path } = workspace;
      if (store.settings.isOverridden('tools.rules')) return [];
      return suggestRules(await reader('answered', { home, workspace: path }), {
        policy: gate.permissions.policyFor(path),
        context: {
          workspace: path,
          home,
          artifacts: artifactsFolder(home, 'none'),
          mode: 'build',
          callsThisTurn: 1,
          untrusted: false,
        },
        tools: gate.registry.all,
        dismissed: activity.dismissed(path),
        describe: (target) => describe(peek(target)),
      });
    }),
    'activity.dismiss': route({ tool: z.string(), folder: z.string() }, ({ tool, folder }) =>
      activity.dismiss(workspace.path, tool, folder),
    ),
  };
}
