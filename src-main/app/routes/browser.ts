import * as z from 'zod';
import { TAB_ACTIONS } from '#preload/browser.ts';
import type { Tabs } from '../browser/tabs.ts';
import { id, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

const pixels = z.number().min(0).max(100_000);
const area = z.strictObject({ x: pixels, y: pixels, width: pixels, height: pixels });

export function browserRoutes({ core, window }: Scope, tabs: Tabs): Routes<'browser'> {
  const { webContents } = window;
  // A fresh page knows of no view that would lie over it.
  webContents.on('did-navigate', () => tabs.place(undefined));
  core.chats.events.on((event) => event.type === 'chat-deleted' && tabs.close(event.chatId));
  return {
    'browser.state': route({ chatId: id }, ({ chatId }) => tabs.tabOf(chatId)?.state ?? null),
    'browser.place': route({ shown: z.strictObject({ chatId: id, area }).optional() }, ({ shown }) => {
      if (!shown) return tabs.place(undefined);
      const { x, y, width, height } = shown.area;
      const zoomed = (length: number): number => Math.round(length * webContents.getZoomFactor());
      const bounds = { x: zoomed(x), y: zoomed(y), width: zoomed(width), height: zoomed(height) };
      return tabs.place({ chatId: shown.chatId, bounds });
    }),
    'browser.act': route({ chatId: id, action: z.enum(TAB_ACTIONS) }, ({ chatId, action }) => {
      const contents = tabs.tabOf(chatId)?.view.contents;
      if (action === 'close') tabs.close(chatId);
      else if (action === 'back') contents?.navigationHistory.goBack();
      else contents?.[action]();
    }),
  };
}
