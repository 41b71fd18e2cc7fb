import * as z from 'zod';
import { id, mode, plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

const answer = z.discriminatedUnion('choice', [
  z.object({ choice: z.literal('once') }),
  z.object({ choice: z.literal('always'), scope: z.enum(['chat', 'target', 'workspace', 'everywhere']) }),
  z.object({ choice: z.literal('cancel'), note: z.string().optional() }),
]);

export function chatRoutes({ core, workspace, prompts }: Scope): Routes<'chats' | 'calls' | 'prompts'> {
  const { chats, gate, store } = core;
  return {
    'chats.search': route({ query: z.string() }, ({ query }) => chats.search(workspace.path, query)),
    'chats.read': route({ chatId: id }, ({ chatId }) => ({
      entries: chats.entries(chatId),
      chat: chats.get(chatId),
    })),
    'chats.send': route(
      { chatId: id.optional(), text: z.string(), mode },
      (message) => chats.send({ ...message, workspace: workspace.path }).chat,
    ),
    'chats.resume': route({ chatId: id }, ({ chatId }) => void chats.resume(chatId)),
    'chats.stop': route({ chatId: id }, ({ chatId }) => chats.stop(chatId)),
    'chats.update': route(
      { chatId: id, title: z.string().optional(), mode: mode.optional() },
      ({ chatId, ...change }) => chats.update(chatId, change),
    ),
    'chats.delete': route({ chatId: id }, ({ chatId }) => chats.delete(chatId)),
    'chats.rules': plainRoute(() => store.chats.rulesIn(workspace.path)),
    'calls.detail': route({ callId: id }, ({ callId }) => store.records.detail(callId)),
    'calls.stop': route({ callId: id }, ({ callId }) => gate.stop(callId)),
    'prompts.answer': route({ promptId: id, answer }, (request) =>
      prompts.answer(request.promptId, request.answer),
    ),
    'prompts.reply': route({ promptId: id, text: z.string().nullable() }, ({ promptId, text }) =>
      prompts.reply(promptId, text),
    ),
  };
}
