import { app, Notification, type BrowserWindow } from 'electron';
import { firstLine } from '#main/common/words.ts';
import type { Prompt } from '#preload/prompts.ts';
import type { PromptQueue } from './prompt-queue.ts';
import { reveal } from './window.ts';

/** Names only the tool: notifications show on a locked screen, and some systems read markup in them. */
function describe(prompt: Prompt): string {
  return prompt.kind === 'question'
    ? 'The model has a question.'
    : `${firstLine(prompt.tool, 64)} needs your approval.`;
}

/** Makes a waiting prompt known outside the window: a badge, the title, and a notification if need be. */
export function drawAttention(
  window: BrowserWindow,
  queue: PromptQueue,
  showChat: (chatId: string) => void,
): void {
  let notification: Notification | undefined;
  const calm = (): void => {
    notification?.close();
    notification = undefined;
    window.flashFrame(false);
  };
  window.on('focus', calm).on('page-title-updated', (event) => event.preventDefault());

  queue.changed.on(({ length }) => {
    if (window.isDestroyed()) return;
    app.setBadgeCount(length);
    // Windows and most Linux desktops have no badge, but all show the title.
    window.setTitle(length > 0 ? `(${length}) Sluice` : 'Sluice');
    if (length === 0) calm();
  });

  queue.opened.on((prompt) => {
    if (window.isDestroyed() || window.isFocused() || notification) return;
    window.flashFrame(true);
    if (!Notification.isSupported()) return;
    notification = new Notification({ title: 'Sluice is waiting for you', body: describe(prompt) });
    notification.on('click', () => {
      reveal(window);
      if (prompt.chatId) showChat(prompt.chatId);
    });
    notification.show();
  });
}
