import type { TabState } from '#preload/browser.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRevision } from '#renderer/state/revisions.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { useView } from '#renderer/state/view.ts';

/** The tab of the chat on screen, if it has one. */
export function useTab(): (TabState & { chatId: string }) | undefined {
  const chatId = useView((view) => view.chatId);
  const { value } = useRequest(
    async () => {
      const state = chatId && (await request('browser.state', { chatId }));
      return state ? { ...state, chatId } : undefined;
    },
    `${useRevision('browser')} ${chatId}`,
  );
  return value?.chatId === chatId ? value : undefined;
}
