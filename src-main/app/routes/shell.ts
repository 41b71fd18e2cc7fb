import * as z from 'zod';
import { Turn } from '#main/gate/turn.ts';
import { id, plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

const LOG_BYTES = 2 ** 16;

export function shellRoutes({ core: { shell, gate, chats }, workspace, prompts }: Scope): Routes<'shell'> {
  const { background } = shell;
  const underWay = new Set<string>();
  chats.events.on((event) => {
    if (event.type !== 'chat') return;
    const { id: chatId, running, workspace } = event.chat;
    if (running && !underWay.has(chatId)) gate.anticipateCommands(new Turn({ workspace, chatId }));
    if (running) underWay.add(chatId);
    else underWay.delete(chatId);
  });

  return {
    'shell.support': plainRoute(() => shell.sandboxSupport()),
    'shell.dryRun': route({ promptId: id }, ({ promptId }) => prompts.dryRun(promptId)),
    'shell.background': plainRoute(() => background.list(workspace.path)),
    'shell.log': route({ id, known: z.int().optional() }, ({ id, known }) => {
      const { output } = background.find(workspace.path, id);
      const { bytes } = output;
      return bytes === known ? null : { bytes, text: output.latest(LOG_BYTES), isCut: bytes > LOG_BYTES };
    }),
    'shell.stop': route({ id }, ({ id }) => background.stop(workspace.path, id)),
  };
}
