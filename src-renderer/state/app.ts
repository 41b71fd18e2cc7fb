import { create } from 'zustand';
import type { Snapshot } from '#preload/bridge.ts';
import type { ChatSummary } from '#preload/chats.ts';
import type { SettingsChanges, SettingsView } from '#preload/settings.ts';
import { request } from './bridge.ts';
import { attempt } from './toasts.ts';

/** A mirror of the main process. `connect` fills it before anything is rendered. */
export const useApp = create<Snapshot>(() => ({}) as Snapshot);

export function useSettings(): SettingsView {
  return useApp((app) => app.settings);
}

export function saveSettings(changes: SettingsChanges): Promise<boolean> {
  return attempt(request('settings.change', { changes }));
}

export function findChat(chatId: string | undefined): ChatSummary | undefined {
  return useApp.getState().chats.find((chat) => chat.id === chatId);
}

export function putChat(chat: ChatSummary): void {
  const { chats, workspace } = useApp.getState();
  if (chat.workspace !== workspace.path) return;
  const others = chats.filter(({ id }) => id !== chat.id);
  useApp.setState({ chats: [chat, ...others].sort((a, b) => b.updatedAt - a.updatedAt) });
}

export function dropChat(chatId: string): void {
  useApp.setState(({ chats }) => ({ chats: chats.filter(({ id }) => id !== chatId) }));
}

/** "Ctrl+K", or "⌘K" on a Mac. */
export function shortcut(key: string): string {
  return useApp.getState().platform === 'darwin' ? `⌘${key}` : `Ctrl+${key}`;
}
